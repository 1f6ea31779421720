#pragma once
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

// Inline, as a data set or a cascade holds millions of numbers.
namespace haarrier {

/// Reads a finite decimal number, whatever the locale. Returns its end, or null if none starts there.
inline const char* read_decimal(const char* start, const char* end, double& value) {
  static constexpr double kPowersOfTen[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = start != end && *start == '-';
  const char* at = start + negative;
  uint64_t digits = 0;
  const auto take_digits = [&] {
    const char* first = at;
    for (; at != end && *at >= '0' && *at <= '9'; ++at) digits = 10 * digits + (*at - '0');
    return at - first;
  };
  const auto whole = take_digits();
  const auto decimals = at != end && *at == '.' ? (++at, take_digits()) : 0;
  // Up to 15 digits, both sides of the division are exact, so it rounds as the library does.
  if (whole > 0 && whole + decimals <= 15 && (at == end || (*at != 'e' && *at != 'E'))) {
    value = static_cast<double>(static_cast<int64_t>(digits));
    if (decimals > 0) value /= kPowersOfTen[decimals];
    if (negative) value = -value;
    return at;
  }
  const std::from_chars_result result = std::from_chars(start, end, value);
  return result.ec == std::errc() && std::isfinite(value) ? result.ptr : nullptr;
}

/// The number that all of `word` is.
inline std::optional<double> parse_decimal(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char* end = word.data() + word.size();
  if (word.empty() || read_decimal(word.data(), end, value) != end) return std::nullopt;
  return value;
}

}  // namespace haarrier
