#include "image/warp.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/warp.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Ints = hn::ScalableTag<int32_t>;
using IntVector = hn::Vec<Ints>;
constexpr int kLanes = hn::MaxLanes(Ints());
constexpr int kPixelsAtOnce = 256;

// Positions have 24 fractional bits, of which 8 weigh the pixels.
int64_t fixed(double value) { return static_cast<int64_t>(value * 0x1p24); }

// One coordinate of the points along a row of the patch.
class Axis {
 public:
  Axis(double step, int length) : step_(fixed(step)), last_(length - 1) {
    for (int lane = 0; lane < kLanes; ++lane) {
      pixels_[lane] = whole(lane * step_);
      fractions_[lane] = fraction(lane * step_);
    }
  }

  // For a vector of columns: the pixel before each point, and the next one's share of 256.
  HWY_INLINE void place(int64_t start, int column, int32_t* pixels, int32_t* shares) const {
    const Ints d;
    start += column * step_;
    const IntVector fine = hn::Add(hn::Set(d, fraction(start)), hn::LoadU(d, fractions_));
    const IntVector pixel =
        hn::Add(hn::Add(hn::Set(d, whole(start)), hn::LoadU(d, pixels_)), hn::ShiftRight<24>(fine));
    const IntVector share = hn::And(hn::ShiftRight<16>(fine), hn::Set(d, 255));
    hn::StoreU(hn::Max(hn::Min(pixel, hn::Set(d, last_ - 1)), hn::Zero(d)), d, pixels);
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(pixel, hn::Zero(d)),
                                  hn::IfThenElse(hn::Lt(pixel, hn::Set(d, last_)), share, hn::Set(d, 256))),
               d, shares);
  }

 private:
  static int32_t whole(int64_t at) {
    return static_cast<int32_t>(std::clamp<int64_t>(at >> 24, -kFar, kFar));
  }
  static int32_t fraction(int64_t at) { return static_cast<int32_t>(at & 0xFFFFFF); }
  static constexpr int kFar = (1 << 30) - 1;

  int64_t step_;
  int last_;
  int32_t pixels_[kLanes];
  int32_t fractions_[kLanes];
};

// Points whose pixels are yet to be read.
struct Points {
  static constexpr int kRoom = kPixelsAtOnce + 2 * kLanes;
  int count = 0;
  int32_t columns[kRoom], rows[kRoom], across[kRoom], down[kRoom];
};

// Plain loads, which are quicker than the processors' gathers.
void blend(GrayView image, const Points& points, uint8_t* out) {
  const Ints d;
  const hn::Rebind<uint16_t, Ints> pairs;
  uint16_t uppers[Points::kRoom], lowers[Points::kRoom];
  uint8_t levels[Points::kRoom];
  const size_t below = image.height > 1 ? image.stride : 0;
  const int count = points.count;
  for (int i = 0; i < count; ++i) {
    const uint8_t* at = image.row(points.rows[i]) + points.columns[i];
    uppers[i] = at[0] | at[1] << 8;
    lowers[i] = at[below] | at[below + 1] << 8;
  }
  std::fill_n(uppers + count, kLanes, 0);
  std::fill_n(lowers + count, kLanes, 0);
  for (int i = 0; i < count; i += kLanes) {
    const auto mix = [&](IntVector from, IntVector to, const int32_t* shares) HWY_ATTR {
      return hn::Add(hn::ShiftLeft<8>(from), hn::Mul(hn::Sub(to, from), hn::LoadU(d, shares + i)));
    };
    const auto row = [&](const uint16_t* both) HWY_ATTR {
      const IntVector pair = hn::PromoteTo(d, hn::LoadU(pairs, both + i));
      return mix(hn::And(pair, hn::Set(d, 255)), hn::ShiftRight<8>(pair), points.across);
    };
    const IntVector level = hn::Add(mix(row(uppers), row(lowers), points.down), hn::Set(d, 32768));
    const hn::Rebind<uint8_t, Ints> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<16>(level)), bytes, levels + i);
  }
  std::copy_n(levels, count, out);
}

}  // namespace

// The image is at least two pixels wide.
void warp(GrayView image, const Placement& placement, Size size, uint8_t* out) {
  const Axis columns(placement.column_dx, image.width);
  const Axis rows(placement.column_dy, image.height);
  Points points;
  const double across = (1 - size.width) / 2.0;
  for (int row = 0; row < size.height; ++row) {
    const double down = row + (1 - size.height) / 2.0;
    const int64_t x = fixed(placement.x - 0.5 + across * placement.column_dx + down * placement.row_dx);
    const int64_t y = fixed(placement.y - 0.5 + across * placement.column_dy + down * placement.row_dy);
    for (int column = 0; column < size.width; column += kLanes) {
      const int at = points.count;
      columns.place(x, column, points.columns + at, points.across + at);
      rows.place(y, column, points.rows + at, points.down + at);
      points.count += std::min(kLanes, size.width - column);
      if (points.count < kPixelsAtOnce) continue;
      blend(image, points, out);
      out += std::exchange(points.count, 0);
    }
  }
  blend(image, points, out);
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

Placement place_over(const Box& box, Size size) {
  return {box.x + box.width / 2,   box.y + box.height / 2, box.width / size.width, 0, 0,
          box.height / size.height};
}

Placement turned(const Placement& placement, double degrees) {
  // Narrowed, since maths libraries differ in the last bit.
  const double cos = static_cast<float>(std::cos(degrees * std::numbers::pi / 180));
  const double sin = static_cast<float>(std::sin(degrees * std::numbers::pi / 180));
  const auto [x, y, column_dx, column_dy, row_dx, row_dy] = placement;
  return {x,
          y,
          cos * column_dx - sin * column_dy,
          sin * column_dx + cos * column_dy,
          cos * row_dx - sin * row_dy,
          sin * row_dx + cos * row_dy};
}

void warp(GrayView image, const Placement& placement, Size size, uint8_t* out) {
  if (image.width > 1) return HAARRIER_KERNEL(warp)(image, placement, size, out);
  GrayImage doubled({2, image.height});
  for (int y = 0; y < image.height; ++y) std::fill_n(doubled.row(y), 2, *image.row(y));
  HAARRIER_KERNEL(warp)(doubled, placement, size, out);
}

}  // namespace haarrier
#endif
