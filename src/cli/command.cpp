#include "cli/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>

#include "cli/console.h"
#include "cli/wrong_call.h"

namespace haarrier::cli {
namespace {

FlagOutline outline(const CLI::Option& option) {
  FlagOutline flag{.help = option.get_description(), .takes_value = option.get_items_expected_max() > 0};
  for (const std::string& name : option.get_snames()) flag.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  // Forms such as "N|WxH" start with a capital; choices do not.
  const std::string form = option.get_type_name();
  flag.takes_path = form == "PATH" || form.starts_with("FILE");
  if (!form.empty() && std::islower(form[0]) != 0) flag.choices = CLI::detail::split(form, '|');
  return flag;
}

template <typename Target, typename Value>
constexpr bool kHolds = std::is_same_v<Target, Value> || std::is_same_v<Target, std::optional<Value>>;

// CLI11 would read 010 as 8.
std::string without_leading_zeros(std::string number) {
  while (number.size() > 1 && number[0] == '0') number.erase(0, 1);
  return number;
}

// CLI11 would take it for 0, or for a flag that was not given.
std::string refuse_empty(const std::string& value) {
  return value.empty() ? "its value is empty; check the variables in the command" : "";
}

// CLI11 would take a folder named [a,b] for a list. A mark at the end hides it while it parses.
void hide_brackets(CLI::App& app, std::vector<std::string>& arguments) {
  for (std::string& word : arguments) {
    if (word.starts_with('[')) word += '\0';
  }
  for (CLI::Option* option : app.get_options())
    option->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
}

// A mistyped flag is the cause of whatever else went wrong.
WrongCall explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::string see_help = fmt::format("see {} --help", app.get_name());
  for (const std::string& word : app.remaining()) {
    const size_t dashes = word.find_first_not_of('-');
    if (dashes == 0 || dashes == std::string::npos) continue;
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options())
      std::ranges::copy(option->get_lnames(), std::back_inserter(names));
    const std::string flag = word.substr(0, word.find('='));
    return {fmt::format("\"{}\" is not a flag of this command", flag),
            suggest(flag.substr(dashes), names, "--", see_help)};
  }
  return {error.what(), see_help};
}

}  // namespace

Flag& Flag::required() {
  option_->required();
  return *this;
}

Flag& Flag::show_default() {
  const std::string value = option_->capture_default_str()->get_default_str();
  option_->default_str("")->description(fmt::format("{} (default: {})", option_->get_description(), value));
  return *this;
}

Flag& Flag::excludes(const std::string& other) {
  option_->excludes(other);
  return *this;
}

Flag& Flag::within(int least, int most) {
  option_->check(CLI::Range(least, most).description(""));
  return *this;
}

Command::Command(const std::string& name, const std::string& purpose, const std::string& example)
    : app_(std::make_unique<CLI::App>(purpose, "haarrier " + name)) {
  app_->footer(fmt::format("Example:\n  haarrier {} {}", name, example));
}

Command::~Command() = default;

template <typename Target>
Flag Command::add(const std::string& name, Target& target, const std::string& help) {
  constexpr bool kIsWhole = kHolds<Target, int> || kHolds<Target, uint64_t>;
  constexpr bool kIsLabel = kHolds<Target, std::string>;
  constexpr const char* kForm = kIsWhole ? "N" : kHolds<Target, double> ? "X" : kIsLabel ? "NAME" : "PATH";
  CLI::Option* option = app_->add_option(name, target, help);
  option->type_name(option->nonpositional() ? kForm : "");
  // Or a repeatable flag would swallow the positional arguments after it.
  if (option->nonpositional()) option->allow_extra_args(false);
  if (!kIsLabel) option->check(refuse_empty);
  if (kIsWhole) option->transform(without_leading_zeros);
  return Flag(option);
}

template Flag Command::add(const std::string&, int&, const std::string&);
template Flag Command::add(const std::string&, uint64_t&, const std::string&);
template Flag Command::add(const std::string&, double&, const std::string&);
template Flag Command::add(const std::string&, std::string&, const std::string&);
template Flag Command::add(const std::string&, std::filesystem::path&, const std::string&);
template Flag Command::add(const std::string&, std::optional<int>&, const std::string&);
template Flag Command::add(const std::string&, std::optional<double>&, const std::string&);
template Flag Command::add(const std::string&, std::optional<std::string>&, const std::string&);
template Flag Command::add(const std::string&, std::vector<std::filesystem::path>&, const std::string&);

Flag Command::add_switch(const std::string& name, std::function<void()> set, const std::string& help) {
  return Flag(app_->add_flag_callback(name, std::move(set), help));
}

Flag Command::add_parsed(const std::string& name, const std::string& form,
                         const std::function<void(const std::string&)>& read, const std::string& help) {
  return Flag(app_->add_option_function<std::string>(name, read, help)->type_name(form));
}

Flag Command::add_word(const std::string& name, const std::vector<std::string>& words,
                       const std::function<void(size_t)>& choose, const std::string& help) {
  const auto read = [=](const std::string& text) { choose(find_choice(name, text, words)); };
  return add_parsed(name, fmt::format("{}", fmt::join(words, "|")), read, help);
}

std::vector<FlagOutline> Command::flags() const {
  std::vector<FlagOutline> flags;
  for (const CLI::Option* option : app_->get_options()) flags.push_back(outline(*option));
  return flags;
}

bool Command::parse(std::vector<std::string> arguments) {
  hide_brackets(*app_, arguments);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  try {
    app_->parse(arguments);
    check();
    return true;
  } catch (const CLI::CallForHelp&) {
    print_result(app_->help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw explain(*app_, error);
  } catch (const Error& error) {
    throw WrongCall(error);
  }
}

void refuse_call(const std::string& cause) { throw CLI::ValidationError(cause); }

}  // namespace haarrier::cli
