#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "haarrier/error.h"

namespace haarrier {

/// A number with a decimal point or a decimal comma, from a program that never groups thousands.
std::optional<double> parse_point_or_comma(std::string_view word);

/// Reads numbers that a person or a spreadsheet wrote. What "1,234" means is learnt from the file's others.
class NumberReader {
 public:
  /// Without `expects_points`, as in a file with semicolons, "1.234" needs such evidence too.
  explicit NumberReader(bool expects_points = true) : expects_points_(expects_points) {}

  void learn(std::string_view word);
  /// Empty if `word` is no number, or could be two.
  std::optional<double> read(std::string_view word) const;

 private:
  bool expects_points_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

/// Why `word` was not read as a number.
Problem number_problem(std::string where, std::string_view word);

}  // namespace haarrier
