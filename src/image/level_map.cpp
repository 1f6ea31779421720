#include "image/level_map.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/level_map.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {

void map_levels(GrayView image, const LevelMap& map, uint8_t* out) {
  for (int y = 0; y < image.height; ++y, out += image.width) {
    const uint8_t* row = image.row(y);
    int x = 0;
#if HAARRIER_VECTORS
    // A shuffle looks up 16 levels. The high four bits choose among 16 of those.
    const hn::ScalableTag<uint8_t> d;
    constexpr int kLanes = hn::MaxLanes(decltype(d)());
    for (; x + kLanes <= image.width; x += kLanes) {
      const auto levels = hn::LoadU(d, row + x);
      const auto low = hn::And(levels, hn::Set(d, 15));
      hn::Vec<decltype(d)> found[16];
      HAARRIER_EACH(i, 16) found[i] = hn::TableLookupBytes(hn::LoadDup128(d, map.data() + 16 * i), low);
      HAARRIER_EACH(bit, 4) {
        const auto is_odd = hn::TestBit(levels, hn::Set(d, 16 << bit));
        HAARRIER_EACH(i, 8 >> bit) found[i] = hn::IfThenElse(is_odd, found[2 * i + 1], found[2 * i]);
      }
      hn::StoreU(found[0], d, out + x);
    }
#endif
    for (; x < image.width; ++x) out[x] = map[row[x]];
  }
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void map_levels(GrayView image, const LevelMap& map, uint8_t* out) {
  HAARRIER_KERNEL(map_levels)(image, map, out);
}

}  // namespace haarrier
#endif
