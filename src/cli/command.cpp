#include "cli/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>

namespace haarrier::cli {
namespace {

FlagOutline outline(const CLI::Option& option) {
  FlagOutline flag{.help = option.get_description(), .takes_value = option.get_items_expected_max() > 0};
  for (const std::string& name : option.get_snames()) flag.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  // Forms such as "N|WxH" start with a capital; choices do not.
  const std::string form = option.get_type_name();
  flag.takes_path = form == "TEXT" || form.starts_with("FILE");
  if (!form.empty() && std::islower(form[0]) != 0) flag.choices = CLI::detail::split(form, '|');
  return flag;
}

}  // namespace

Flag& Flag::required() {
  option_->required();
  return *this;
}

Flag& Flag::show_default() {
  option_->capture_default_str();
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

template <typename Target>
Flag Command::add(const std::string& name, Target& target, const std::string& help) {
  CLI::Option* option = app_.add_option(name, target, help);
  // Or a repeatable flag would swallow the positional arguments after it.
  if (option->nonpositional()) option->allow_extra_args(false);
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
template Flag Command::add(const std::string&, std::vector<std::string>&, const std::string&);
template Flag Command::add(const std::string&, std::vector<std::filesystem::path>&, const std::string&);

Flag Command::add_switch(const std::string& name, std::function<void()> set, const std::string& help) {
  return Flag(app_.add_flag_callback(name, std::move(set), help));
}

Flag Command::add_parsed(const std::string& name, const std::string& form,
                         const std::function<void(const std::string&)>& read, const std::string& help) {
  return Flag(app_.add_option_function<std::string>(name, read, help)->type_name(form));
}

Flag Command::add_word(const std::string& name, const std::vector<std::string>& words,
                       const std::function<void(size_t)>& choose, const std::string& help) {
  const auto read = [=](const std::string& text) {
    const auto word = std::ranges::find(words, text);
    if (word == words.end())
      refuse_call(fmt::format("{}: {} not in {{{}}}", name, text, fmt::join(words, ",")));
    choose(word - words.begin());
  };
  return add_parsed(name, fmt::format("{}", fmt::join(words, "|")), read, help);
}

std::vector<CommandOutline> Command::outline_all() const {
  std::vector<CommandOutline> commands;
  for (const CLI::App* app : app_.get_parent()->get_subcommands({})) {
    commands.push_back({app->get_name(), app->get_description()});
    for (const CLI::Option* option : app->get_options()) commands.back().flags.push_back(outline(*option));
  }
  return commands;
}

void refuse_call(const std::string& cause) { throw CLI::ValidationError(cause); }

}  // namespace haarrier::cli
