#include "image/warp.h"

#include <cmath>
#include <numbers>

namespace haarrier {

Placement place_over(const Box& box, Size size) {
  return {box.x + box.width / 2,   box.y + box.height / 2, box.width / size.width, 0, 0,
          box.height / size.height};
}

Placement turned(const Placement& placement, double degrees) {
  // Narrowed, since maths libraries differ in the last bit.
  const double cos = static_cast<float>(std::cos(degrees * std::numbers::pi / 180));
  const double sin = static_cast<float>(std::sin(degrees * std::numbers::pi / 180));
  const auto [x, y, column_dx, column_dy, row_dx, row_dy] = placement;
  return {x,
          y,
          cos * column_dx - sin * column_dy,
          sin * column_dx + cos * column_dy,
          cos * row_dx - sin * row_dy,
          sin * row_dx + cos * row_dy};
}

void warp(GrayView image, const Placement& placement, Size size, uint8_t* out) {
  // Positions have 24 fractional bits, of which 8 weigh the pixels.
  const auto fixed = [](double value) { return static_cast<int64_t>(value * 0x1p24); };
  const int64_t last_x = fixed(image.width - 1);
  const int64_t last_y = fixed(image.height - 1);
  const int64_t dx = fixed(placement.column_dx);
  const int64_t dy = fixed(placement.column_dy);
  const auto is_inside = [&](int64_t x, int64_t y) { return x >= 0 && y >= 0 && x < last_x && y < last_y; };
  // `right` and `down` lead to the next pixels.
  const auto blend = [&](int64_t x, int64_t y, size_t right, size_t down) {
    const uint8_t* at = image.pixels + (y >> 24) * image.stride + (x >> 24);
    // Both rows in one register.
    const uint64_t lefts = at[0] | uint64_t{at[down]} << 32;
    const uint64_t rights = at[right] | uint64_t{at[down + right]} << 32;
    const uint64_t rows = (lefts << 8) + (rights - lefts) * (x >> 16 & 255);
    const auto upper = static_cast<uint32_t>(rows);
    const auto lower = static_cast<uint32_t>(rows >> 32);
    return static_cast<uint8_t>(
        ((upper << 8) + (lower - upper) * static_cast<uint32_t>(y >> 16 & 255) + 32768) >> 16);
  };
  const double across = (1 - size.width) / 2.0;
  for (int row = 0; row < size.height; ++row, out += size.width) {
    const double down = row + (1 - size.height) / 2.0;
    const int64_t x = fixed(placement.x - 0.5 + across * placement.column_dx + down * placement.row_dx);
    const int64_t y = fixed(placement.y - 0.5 + across * placement.column_dy + down * placement.row_dy);
    const auto blend_at_edge = [&](int column) {
      const int64_t at_x = std::clamp<int64_t>(x + column * dx, 0, last_x);
      const int64_t at_y = std::clamp<int64_t>(y + column * dy, 0, last_y);
      out[column] = blend(at_x, at_y, at_x < last_x, at_y < last_y ? image.stride : 0);
    };
    // A straight line is inside the image in one stretch.
    int first = 0;
    int last = size.width - 1;
    for (; first <= last && !is_inside(x + first * dx, y + first * dy); ++first) blend_at_edge(first);
    for (; first <= last && !is_inside(x + last * dx, y + last * dy); --last) blend_at_edge(last);
    for (int column = first; column <= last; ++column)
      out[column] = blend(x + column * dx, y + column * dy, 1, image.stride);
  }
}

}  // namespace haarrier
