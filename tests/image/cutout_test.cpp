#include "image/cutout.h"

#include <gtest/gtest.h>

#include "base/random.h"
#include "support/simd.h"

namespace haarrier {
namespace {

GrayImage noise(Size size, Random& random) {
  GrayImage image(size);
  for (uint8_t& pixel : image.pixels) pixel = random.next();
  return image;
}

TEST(Cutout, PastesTheSamePixelsOnEveryInstructionSet) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Size size{random.between(1, 90), random.between(1, 90)};
    const GrayImage gray = noise(size, random);
    const Cutout cutout(gray, noise(size, random));
    const Quad quad = project(size, {random.within(1), random.within(1), random.within(3)}, 200);
    const Box place{random.uniform(-4, 20), random.uniform(-4, 20), random.uniform(8, 60),
                    random.uniform(8, 60)};
    const GrayImage background = noise({47, 35}, random);
    std::vector<GrayImage> results;
    test::on_every_simd([&] {
      cutout.paste(remapped(quad, bounds_of(quad), place), results.emplace_back(background));
      EXPECT_TRUE(results.back() == results[0]) << trial;
    });
  }
}

}  // namespace
}  // namespace haarrier
