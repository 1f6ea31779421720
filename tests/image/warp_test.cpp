#include "image/warp.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>

#include "base/random.h"
#include "support/simd.h"

namespace haarrier {
namespace {

double level_at(GrayView image, double x, double y) {
  x = std::clamp(x - 0.5, 0.0, image.width - 1.0);
  y = std::clamp(y - 0.5, 0.0, image.height - 1.0);
  const auto along = [&](double row) {
    const uint8_t* pixels = image.row(static_cast<int>(row));
    return std::lerp(pixels[static_cast<int>(x)], pixels[static_cast<int>(std::ceil(x))], x - std::floor(x));
  };
  return std::lerp(along(std::floor(y)), along(std::ceil(y)), y - std::floor(y));
}

TEST(Warp, SamplesBetweenPixelsAndRepeatsTheEdgeAlikeOnEveryInstructionSet) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const int longest = round % 2 == 0 ? 3 : 60;
    GrayImage image({random.between(1, longest), random.between(1, longest)});
    for (uint8_t& pixel : image.pixels) pixel = random.between(0, 255);
    const Size size{random.between(1, round % 10 == 0 ? 600 : 40), random.between(1, 20)};
    const Placement placement =
        turned(place_over({random.uniform(-5, 5), random.uniform(-5, 5), 1.3 * longest, 1.1 * longest}, size),
               random.uniform(-180, 180));
    std::optional<GrayImage> first;
    test::on_every_simd([&] {
      GrayImage patch(size);
      warp(image, placement, size, patch.pixels.data());
      if (!first) first = patch;
      EXPECT_TRUE(patch == *first);
    });
    for (int i = 0; i < size.width * size.height; ++i) {
      const auto [row, column] = std::div(i, size.width);
      const double across = column + (1 - size.width) / 2.0;
      const double down = row + (1 - size.height) / 2.0;
      // Each of the two shares is rounded down to a 256th.
      ASSERT_NEAR(first->pixels[i],
                  level_at(image, placement.x + across * placement.column_dx + down * placement.row_dx,
                           placement.y + across * placement.column_dy + down * placement.row_dy),
                  2.6);
    }
  }
}

}  // namespace
}  // namespace haarrier
