// Plain loops, which the compiler vectorises for each instruction set.
#include "io/video/yuv.h"

#include <array>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/video/yuv.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {

void stretch_luma(GrayImage& luma) {
  for (uint8_t& level : luma.pixels) {
    // In 16 bits. 298 / 256 is 255 / 219.
    const uint8_t above_black = std::min<uint8_t>(std::max<uint8_t>(level, 16), 235) - 16;
    level = static_cast<uint16_t>(above_black * 298 + 137) >> 8;
  }
}

void yuv420_to_rgb(const GrayImage& luma, const uint8_t* chroma, YuvCoding coding, RgbImage& image) {
  std::array gains = coding.is_bt709 ? std::array{403, 48, 120, 475} : std::array{359, 88, 183, 454};
  for (int& gain : gains) gain = coding.is_limited ? (gain * 255 + 112) / 224 : gain;
  const auto [v_red, u_green, v_green, u_blue] = gains;
  const size_t width = luma.width;
  const size_t half_width = (width + 1) / 2;
  std::vector<int16_t> shifts(6 * half_width);  // From grey to red, green and blue, for two rows.
  for (int y = 0; y < luma.height; ++y) {
    const uint8_t* us = chroma + y / 2 * half_width;
    const uint8_t* vs = us + (luma.height + 1) / 2 * half_width;
    for (size_t x = 0; y % 2 == 0 && x < half_width; ++x) {
      const int u = us[x] - 128;
      const int v = vs[x] - 128;
      int16_t* pair = &shifts[6 * x];
      pair[0] = pair[3] = (v_red * v + 128) >> 8;
      pair[1] = pair[4] = (128 - u_green * u - v_green * v) >> 8;
      pair[2] = pair[5] = (u_blue * u + 128) >> 8;
    }
    const uint8_t* grays = luma.row(y);
    const int16_t* shift = shifts.data();
    uint8_t* out = image.row(y);
    for (size_t x = 0; x < width; ++x) out[3 * x] = out[3 * x + 1] = out[3 * x + 2] = grays[x];
    for (size_t i = 0; i < 3 * width; ++i)
      out[i] = std::min<int16_t>(std::max<int16_t>(out[i] + shift[i], 0), 255);
  }
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void stretch_luma(YuvCoding coding, GrayImage& luma) {
  if (coding.is_limited) HAARRIER_KERNEL(stretch_luma)(luma);
}

void yuv420_to_rgb(const GrayImage& luma, const uint8_t* chroma, YuvCoding coding, RgbImage& image) {
  HAARRIER_KERNEL(yuv420_to_rgb)(luma, chroma, coding, image);
}

}  // namespace haarrier
#endif
