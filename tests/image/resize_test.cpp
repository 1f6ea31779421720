#include "image/resize.h"

#include "support/random_inputs.h"
#include "support/reference.h"
#include "support/simd.h"

namespace haarrier {
namespace {

TEST(Resize, HalvingAveragesFourPixels) {
  GrayImage image({4, 2});
  image.pixels = {0, 10, 255, 255, 20, 31, 255, 254};
  EXPECT_EQ(resize(image, {2, 1}).pixels, (std::vector<uint8_t>{15, 255}));
}

TEST(Resize, MatchesTheReferenceAtAnyRatioOnEveryTarget) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const GrayImage image = test::random_image(random, {random.between(1, 400), random.between(1, 40)});
    const double shrink = random.chance(0.5) ? random.uniform(0.5, 2.2) : random.uniform(2, 30);
    const Size size{std::max(1, static_cast<int>(image.width / shrink)), random.between(1, 40)};
    const GrayImage expected = reference::resize(image, size);
    test::on_every_simd([&] { EXPECT_TRUE(resize(image, size) == expected) << "seed " << seed; });
  }
}

TEST(Resize, ARegionThatOverhangsRepeatsTheEdge) {
  Random random(1);
  const GrayImage image = test::random_image(random, {90, 70});
  const GrayImage whole = reference::resize(image, {50, 40});
  test::on_every_simd([&] {
    const GrayImage part = resize(image, {50, 40}, {-3, 30, 60, 15});
    for (int y = 0; y < part.height; ++y) {
      for (int x = 0; x < part.width; ++x) {
        ASSERT_EQ(part.row(y)[x], whole.row(std::min(y + 30, 39))[std::clamp(x - 3, 0, 49)]);
      }
    }
  });
}

}  // namespace
}  // namespace haarrier
