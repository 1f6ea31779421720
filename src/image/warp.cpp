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
  const double across = (1 - size.width) / 2.0;
  for (int row = 0; row < size.height; ++row) {
    const double down = row + (1 - size.height) / 2.0;
    int64_t x = fixed(placement.x - 0.5 + across * placement.column_dx + down * placement.row_dx);
    int64_t y = fixed(placement.y - 0.5 + across * placement.column_dy + down * placement.row_dy);
    for (int column = 0; column < size.width; ++column, x += dx, y += dy) {
      const int64_t at_x = std::clamp<int64_t>(x, 0, last_x) >> 16;
      const int64_t at_y = std::clamp<int64_t>(y, 0, last_y) >> 16;
      const int right = static_cast<int>(at_x & 255);
      const int lower = static_cast<int>(at_y & 255);
      const uint8_t* top = image.row(static_cast<int>(at_y >> 8)) + (at_x >> 8);
      const auto mix = [&](const uint8_t* pair) {
        return (256 - right) * pair[0] + right * pair[right != 0];
      };
      *out++ = ((256 - lower) * mix(top) + lower * mix(lower != 0 ? top + image.stride : top) + 32768) >> 16;
    }
  }
}

}  // namespace haarrier
