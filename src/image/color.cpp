#include "image/color.h"

#include "haarrier/image.h"

namespace haarrier {

void rgb_to_gray(const uint8_t* rgb, size_t count, uint8_t* gray) {
  for (size_t i = 0; i < count; ++i, rgb += 3) {
    gray[i] = (9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + 16384) >> 15;
  }
}

GrayImage to_gray(const RgbImage& image) {
  GrayImage gray(image.size());
  rgb_to_gray(image.pixels.data(), gray.pixels.size(), gray.pixels.data());
  return gray;
}

RgbImage to_rgb(GrayView image) {
  RgbImage rgb(image.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) std::fill_n(rgb.row(y) + 3 * x, 3, image.row(y)[x]);
  }
  return rgb;
}

}  // namespace haarrier
