#include "image/level_map.h"

#include <gtest/gtest.h>

#include "haarrier/simd.h"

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
  const Simd before = active_simd();
  for (const Simd simd : supported_simd()) {
    use_simd(simd);
    GrayImage result = image;
    map_levels(result, map, result.pixels.data());
    EXPECT_TRUE(result == expected) << simd_name(simd);
  }
  use_simd(before);
}

}  // namespace
}  // namespace haarrier
