#include "image/levels.h"

namespace haarrier {

GrayImage to_full_range(std::span<const double> values, Size size) {
  GrayImage image(size, 128);
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (!(highest > lowest)) return image;
  for (size_t i = 0; i < values.size(); ++i)
    image.pixels[i] = static_cast<uint8_t>(std::lrint(255 * (values[i] - lowest) / (highest - lowest)));
  return image;
}

Size with_longer_side(Size shape, int side) {
  const double scale = 1.0 * side / std::max(shape.width, shape.height);
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(std::lrint(length * scale))); };
  return {scaled(shape.width), scaled(shape.height)};
}

}  // namespace haarrier
