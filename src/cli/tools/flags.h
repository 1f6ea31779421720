#pragma once
#include <climits>
#include <functional>
#include <set>
#include <span>

#include "cli/console.h"
#include "cli/tools/tools.h"
#include "cli/wrong_call.h"

namespace haarrier::cli {

inline constexpr int kLongestSampleSide = 2048;

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

template <typename T, size_t N>
std::string_view name_of(T value, const Named<T> (&names)[N]) {
  return std::find_if(names, names + N, [&](const Named<T>& one) { return one.value == value; })->name;
}

/// Reads flags as OpenCV's tools spell them, which CLI11 cannot: long names after one dash, the last use
/// wins, and another tool's flags only draw a warning. Two dashes and `-name=value` work too. Each flag is
/// bound to a variable that holds its default.
class Flags {
 public:
  /// `usage` is the call without its flags, and what it does.
  Flags(std::string usage, std::string example) : usage_(std::move(usage)), example_(std::move(example)) {}

  void text(std::string_view name, std::string& value, std::string_view help);
  void integer(std::string_view name, int& value, int least, int most, std::string_view help);
  void real(std::string_view name, double& value, double least, double most, std::string_view help);
  /// One that takes no value.
  void toggle(std::string_view name, std::function<void()> set, std::string_view help);
  /// One that takes the words up to the next flag.
  void list(std::string_view name, std::string_view shown, Words& values, std::string_view help);
  template <typename T, size_t N>
  void choice(std::string_view name, T& value, const Named<T> (&names)[N], std::string_view help) {
    Words words;
    for (const Named<T>& one : names) words.emplace_back(one.name);
    one_of(
        name, words, name_of(value, names), [&](size_t i) { value = names[i].value; }, help);
  }
  /// Another name for the flag added last.
  void alias(std::string_view name) { flags_.back().alias = name; }
  /// --threads.
  void threads(int& count);
  /// Lets words that are no flags be collected here.
  void operands(Words& words) { operands_ = &words; }

  /// False if it printed the usage instead, as asked or for want of any word. Throws WrongCall.
  bool parse(const Words& words);
  bool given(std::string_view name) const { return given_.contains(name); }
  void require(std::initializer_list<std::string_view> names) const;

 private:
  enum class Takes { nothing, one, many };
  struct Flag {
    std::string_view name;
    Takes takes;
    std::string shown;  // The default, or what stands for the value.
    std::string help;
    std::function<void(const std::string&)> set;
    std::string_view alias;
  };

  void one_of(std::string_view name, const Words& words, std::string_view current,
              std::function<void(size_t)> set, std::string_view help);
  const Flag* find(std::string_view name) const;
  void take_flag(std::span<const std::string>& rest);
  void pass_over(const std::string& word, std::string_view name, std::span<const std::string>& rest) const;
  void print_usage() const;

  std::string usage_;
  std::string example_;
  std::vector<Flag> flags_;
  std::set<std::string_view> given_;
  Words* operands_ = nullptr;
};

}  // namespace haarrier::cli
