#pragma once
#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace haarrier::cli {

/// A flag or positional argument that has been declared.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag& required();
  Flag& show_default();
  Flag& excludes(const std::string& other);
  Flag& within(int least, int most);

 private:
  CLI::Option* option_;
};

/// A flag as it was declared.
struct FlagOutline {
  std::vector<std::string> names;  ///< With their dashes; none if it is positional.
  std::string help;
  bool takes_value = false;
  bool takes_path = false;
  std::vector<std::string> choices;
};

struct CommandOutline {
  std::string name;
  std::string purpose;
  std::vector<FlagOutline> flags;
};

/// Where a command declares its arguments and its work. It keeps CLI11, which is slow to compile, in one
/// file.
class Command {
 public:
  /// `example` is arguments, for the help.
  Command(const std::string& name, const std::string& purpose, const std::string& example);
  ~Command();

  /// A value that lives as long as the command, for its arguments.
  template <typename Arguments>
  Arguments& keep() {
    return *static_cast<Arguments*>(kept_.emplace_back(std::make_shared<Arguments>()).get());
  }

  /// A `name` without dashes is positional. A flag whose target is a vector may be repeated.
  /// command.cpp lists the types of target.
  template <typename Target>
  Flag add(const std::string& name, Target& target, const std::string& help);
  Flag add_switch(const std::string& name, std::function<void()> set, const std::string& help);
  /// `form` stands for the value in the help, as in "X,Y,W,H".
  Flag add_parsed(const std::string& name, const std::string& form,
                  const std::function<void(const std::string&)>& read, const std::string& help);

  template <typename Value, typename Target>
  Flag add_choice(const std::string& name, Target& target,
                  const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::vector<std::string> words(choices.size());
    std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
    return add_word(
        name, words, [&target, choices](size_t i) { target = choices[i].second; }, help);
  }

  std::vector<FlagOutline> flags() const;
  /// False if it printed the help instead, as asked. Throws WrongCall.
  bool parse(std::vector<std::string> arguments);

  /// Sees the arguments together. An Error from it makes this a wrong call.
  std::function<void()> check = [] {};
  /// Does the work, and returns the exit status.
  std::function<int()> run;

 private:
  Flag add_word(const std::string& name, const std::vector<std::string>& words,
                const std::function<void(size_t)>& choose, const std::string& help);

  std::unique_ptr<CLI::App> app_;
  std::vector<std::shared_ptr<void>> kept_;
};

/// Ends the reading of the arguments, as a wrong call that points to the command's help.
[[noreturn]] void refuse_call(const std::string& cause);

}  // namespace haarrier::cli
