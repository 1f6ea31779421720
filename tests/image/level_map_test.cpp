#include "image/level_map.h"

#include <gtest/gtest.h>

#include "support/simd.h"

namespace haarrier {
namespace {

TEST(LevelMap, ReachesEveryLevelOnEveryInstructionSet) {
  LevelMap map{};
  for (int level = 0; level < 256; ++level) map[level] = 37 * level + 5;
  GrayImage image({331, 2});
  GrayImage expected = image;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] = i;
    expected.pixels[i] = 37 * i + 5;
  }
  test::on_every_simd([&] {
    GrayImage result = image;
    map_levels(result, map, result.pixels.data());
    EXPECT_TRUE(result == expected);
  });
}

}  // namespace
}  // namespace haarrier
