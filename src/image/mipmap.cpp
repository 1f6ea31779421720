#include "image/mipmap.h"

#include <cmath>

#include "image/resize.h"

namespace haarrier {

void Mipmap::reset(GrayView image) {
  levels_.assign(1, image);
  size_t total = 0;
  for (Size size{image.width / 2, image.height / 2}; std::min(size.width, size.height) >= 4;
       size = {size.width / 2, size.height / 2}) {
    const size_t stride = round_up(size.width, kVectorBytes);
    levels_.push_back({nullptr, size.width, size.height, stride});
    total += stride * size.height;
  }
  uint8_t* pixels = pixels_.reserve(total);
  for (size_t i = 1; i < levels_.size(); ++i) {
    GrayView& level = levels_[i];
    resize_region(levels_[i - 1].crop({0, 0, 2 * level.width, 2 * level.height}), level.size(),
                  level.bounds(), pixels, level.stride);
    level.pixels = pixels;
    pixels += level.stride * level.height;
  }
}

void Mipmap::sample(const Placement& placement, Size size, uint8_t* out, double blur) const {
  const auto [x, y, column_dx, column_dy, row_dx, row_dy] = placement;
  const double pixel_side = blur * std::sqrt(std::abs(column_dx * row_dy - row_dx * column_dy));
  size_t level = 0;
  double scale = 1;
  for (; level + 1 < levels_.size() && pixel_side * scale >= 2; scale /= 2) ++level;
  warp(levels_[level],
       {x * scale, y * scale, column_dx * scale, column_dy * scale, row_dx * scale, row_dy * scale}, size,
       out);
}

}  // namespace haarrier
