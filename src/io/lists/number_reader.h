#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "haarrier/error.h"
#include "io/decimal.h"

namespace haarrier {

std::optional<double> parse_with_comma(std::string_view word);

/// A number with a decimal point or a decimal comma, from a program that never groups thousands.
inline std::optional<double> parse_point_or_comma(std::string_view word) {
  if (const auto number = parse_decimal(word)) return number;
  return word.empty() ? std::nullopt : parse_with_comma(word);
}

/// Reads numbers that a person or a spreadsheet wrote. What "1,234" means is learnt from the file's others.
class NumberReader {
 public:
  /// `study` passes the file's words to `learn`. It is called when a number is first in doubt, as few are.
  /// Without `expects_points`, as in a file with semicolons, "1.234" needs such evidence too.
  explicit NumberReader(std::function<void(NumberReader&)> study, bool expects_points = true)
      : study_(std::move(study)), expects_points_(expects_points) {}

  void learn(std::string_view word);

  /// Empty if `word` is no number, or could be two.
  std::optional<double> read(std::string_view word) {
    const bool is_plain = word.size() < 5 || word[word.size() - 4] != '.';
    if (const auto number = parse_decimal(word); number && is_plain) return number;
    return word.empty() ? std::nullopt : read_with_care(word);
  }

 private:
  std::optional<double> read_with_care(std::string_view word);

  std::function<void(NumberReader&)> study_;
  bool expects_points_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

/// Why `word` was not read as a number.
Problem number_problem(std::string where, std::string_view word);

}  // namespace haarrier
