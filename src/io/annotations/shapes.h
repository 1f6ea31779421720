#pragma once
#include <algorithm>
#include <span>
#include <string_view>

#include "haarrier/geometry.h"
#include "io/lists/number_reader.h"
#include "io/text.h"

// What the parsers of the annotation formats share.
namespace haarrier {

inline Box from_corners(double left, double top, double right, double bottom) {
  return {left, top, right - left, bottom - top};
}

inline Box from_centre(double x, double y, double width, double height) {
  return {x - width / 2, y - height / 2, width, height};
}

/// The box around x y x y ..., of which there is at least one pair.
inline Box box_around(std::span<const double> points) {
  double low[] = {points[0], points[1]};
  double high[] = {points[0], points[1]};
  for (size_t i = 2; i < points.size(); ++i) {
    low[i % 2] = std::min(low[i % 2], points[i]);
    high[i % 2] = std::max(high[i % 2], points[i]);
  }
  return from_corners(low[0], low[1], high[0], high[1]);
}

/// Whether a flag such as "difficult" is set.
inline bool is_yes(std::string_view word) {
  word = trim(word);
  if (word.empty() || word == "0") return false;
  return parse_point_or_comma(word).value_or(0) > 0 ||
         is_one_of(lower_case(word), {"true", "yes", "y", "x", "wahr", "vrai"});
}

/// An image's size as a record states it; 0x0 if it gives none that makes sense.
inline Size stated_size(std::optional<double> width, std::optional<double> height) {
  const auto is_sane = [](double side) { return side >= 1 && side < 1e9; };
  if (!is_sane(width.value_or(0)) || !is_sane(height.value_or(0))) return {};
  return {static_cast<int>(width.value_or(0)), static_cast<int>(height.value_or(0))};
}

inline Size stated_size(std::string_view width, std::string_view height) {
  return stated_size(parse_point_or_comma(trim(width)), parse_point_or_comma(trim(height)));
}

}  // namespace haarrier
