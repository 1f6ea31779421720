#include "haarrier/color.h"

#include <gtest/gtest.h>

#include <random>

#include "support/simd.h"

namespace haarrier {
namespace {

TEST(Color, EveryLayoutGivesOpenCvsGreyOnEveryTarget) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const int width = 1 + random() % 70, height = 1 + random() % 3, step = 3 + random() % 3;
    const bool bgr = random() % 2 == 0;
    // No byte follows the last pixel, so the sanitizers see any read beyond it.
    std::vector<uint8_t> bytes((width * height - 1) * step + 3);
    for (uint8_t& byte : bytes) byte = random();
    RgbImage rgb({width, height});
    GrayImage gray({width, height});
    for (int i = 0; i < width * height; ++i) {
      uint8_t* pixel = &rgb.pixels[3 * i];
      for (int c = 0; c < 3; ++c) pixel[c] = bytes[i * step + (bgr ? 2 - c : c)];
      gray.pixels[i] = (9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) / 32768;
    }
    const ColorView view{
        bytes.data(), width, height, width * step, bgr ? ChannelOrder::bgr : ChannelOrder::rgb, step};
    EXPECT_EQ(copy_as_rgb(view), rgb);
    test::on_every_simd([&] { EXPECT_EQ(copy_as_gray(view), gray); });
  }
}

}  // namespace
}  // namespace haarrier
