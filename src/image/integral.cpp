#include "image/integral.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/integral.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Sums = hn::ScalableTag<uint32_t>;
using SumVector = hn::Vec<Sums>;
constexpr int kLanes = hn::MaxLanes(Sums());

HWY_INLINE SumVector load_pixels(const uint8_t* pixels) {
  return hn::PromoteTo(Sums(), hn::LoadU(hn::Rebind<uint8_t, Sums>(), pixels));
}

// Adds up a row, vector by vector.
class RunningSum {
 public:
  // Written out, as a generated constructor would not be compiled for this instruction set.
  HWY_INLINE RunningSum() : carry_(hn::Zero(Sums())) {}

  // For each lane, the total of everything before it.
  HWY_INLINE SumVector before(SumVector values) {
    const Sums d;
    SumVector sums = values;
#if HWY_TARGET != HWY_SCALAR
    sums = hn::Add(sums, hn::ShiftLeftLanes<1>(d, sums));
    sums = hn::Add(sums, hn::ShiftLeftLanes<2>(d, sums));
    if constexpr (kLanes > 4) sums = add_lower_half<4>(sums);
    if constexpr (kLanes > 8) sums = add_lower_half<8>(sums);
#endif
    const SumVector result = hn::Add(carry_, hn::Sub(sums, values));
    carry_ = hn::Add(carry_, hn::TableLookupLanes(sums, hn::IndicesFromVec(d, hn::Set(d, kLanes - 1))));
    return result;
  }

 private:
  // In each span of 2 * Half lanes, adds the lower half's last lane to the upper half.
  template <uint32_t Half>
  static HWY_INLINE SumVector add_lower_half(SumVector sums) {
    const Sums d;
    const SumVector lane = hn::Iota(d, 0);
    const SumVector last = hn::Or(hn::AndNot(hn::Set(d, Half), lane), hn::Set(d, Half - 1));
    return hn::Add(sums, hn::IfThenElseZero(hn::TestBit(lane, hn::Set(d, Half)),
                                            hn::TableLookupLanes(sums, hn::IndicesFromVec(d, last))));
  }

  SumVector carry_;
};

void integrate_rows(const IntegralJob& job, uint32_t* table) {
  const Sums d;
  const auto [pixels, first, end, stride] = job;
  for (int y = first; y < end; ++y) {
    uint32_t* above = table + y * stride;
    RunningSum sum;
    for (int x = 0; x <= pixels.width; x += kLanes)
      hn::StoreU(hn::Add(hn::LoadU(d, above + x), sum.before(load_pixels(pixels.row(y) + x))), d,
                 above + stride + x);
  }
}

// The smallest tilted rectangle covers two pixels, one above the other. Its bottom corner is chosen so that
// its sum comes out right, and every larger rectangle is made of such.
void integrate_tilted_rows(const IntegralJob& job, const uint32_t* upright, uint32_t* table) {
  const Sums d;
  const size_t stride = job.stride;
  const int width = job.pixels.width;
  for (int y = std::max(job.first, 1); y < job.end; ++y) {
    const uint32_t* sums = upright + (y + 1) * stride;
    uint32_t* out = table + (y + 1) * stride;
    const auto two_rows = [&](int x) HWY_ATTR {
      return hn::Sub(hn::LoadU(d, sums + x), hn::LoadU(d, sums - 2 * stride + x));
    };
    for (int x = 1; x < width; x += kLanes) {
      const SumVector sides = hn::Add(hn::LoadU(d, out - stride + x - 1), hn::LoadU(d, out - stride + x + 1));
      const SumVector pixels = hn::Sub(two_rows(x), two_rows(x - 1));
      hn::StoreU(hn::Sub(hn::Add(sides, pixels), hn::LoadU(d, out - 2 * stride + x)), d, out + x);
    }
  }
}

void integrate_squares(const IntegralJob& job, int height, int step, uint32_t* columns, uint32_t* table) {
  const Sums d;
  const auto [pixels, first, end, stride] = job;
  for (int y = first; y < end; ++y) {
    const int top = y - height;
    const uint8_t* entering = pixels.row(y);
    const uint8_t* leaving = top >= 0 ? pixels.row(top) : nullptr;
    uint32_t* out = top >= 0 && (top & (step - 1)) == 0 ? table + top * stride : nullptr;
    RunningSum sum;
    for (int x = 0; x <= pixels.width; x += kLanes) {
      const SumVector in = load_pixels(entering + x);
      const SumVector gone = leaving ? load_pixels(leaving + x) : hn::Zero(d);
      const SumVector column =
          hn::Add(hn::LoadU(d, columns + x), hn::Mul(hn::Add(in, gone), hn::Sub(in, gone)));
      hn::StoreU(column, d, columns + x);
      if (out) hn::StoreU(sum.before(column), d, out + x);
    }
  }
}

void integrate_gradient_row(const uint8_t* pixels, size_t pixel_stride, int width, float gain,
                            const uint32_t* above, uint32_t* out, size_t table_stride) {
  // The cotangents of 10, 30, ... 170 degrees, where the bins begin.
  constexpr float kEdges[kGradientBins] = {5.6712818F,   1.7320508F,   0.83909963F, 0.36397023F, 0,
                                           -0.36397023F, -0.83909963F, -1.7320508F, -5.6712818F};
  const Sums d;
  const hn::RebindToSigned<Sums> ints;
  const hn::RebindToFloat<Sums> reals;
  RunningSum sums[kGradientBins + 1];
  for (int x = 0; x <= width; x += kLanes) {
    const uint8_t* at = pixels + x;
    const auto raw_x = hn::BitCast(ints, hn::Sub(load_pixels(at + 1), load_pixels(at - 1)));
    const auto raw_y =
        hn::BitCast(ints, hn::Sub(load_pixels(at + pixel_stride), load_pixels(at - pixel_stride)));
    // Opposite directions share a bin, so point them all downwards.
    const auto gx =
        hn::ConvertTo(reals, hn::IfThenElse(hn::Lt(raw_y, hn::Zero(ints)), hn::Neg(raw_x), raw_x));
    const auto gy = hn::ConvertTo(reals, hn::Abs(raw_y));
    const auto length = hn::Sqrt(hn::Add(hn::Mul(gx, gx), hn::Mul(gy, gy)));
    const SumVector magnitude = hn::BitCast(d, hn::NearestInt(hn::Mul(length, hn::Set(reals, gain))));

    SumVector beyond[kGradientBins];  // The magnitude, where the direction has reached that edge.
    for (int bin = 0; bin < kGradientBins; ++bin) {
      const auto reached = hn::Le(gx, hn::Mul(gy, hn::Set(reals, kEdges[bin])));
      beyond[bin] = hn::IfThenElseZero(hn::RebindMask(d, reached), magnitude);
    }
    for (int table = 0; table <= kGradientBins; ++table) {
      SumVector share = magnitude;
      if (table < kGradientBins - 1) share = hn::Sub(beyond[table], beyond[table + 1]);
      if (table == kGradientBins - 1) share = hn::Add(beyond[table], hn::Sub(magnitude, beyond[0]));
      const size_t entry = table * table_stride + x;
      hn::StoreU(hn::Add(hn::LoadU(d, above + entry), sums[table].before(share)), d, out + entry);
    }
  }
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void integrate_rows(const IntegralJob& job, uint32_t* table) { HAARRIER_KERNEL(integrate_rows)(job, table); }

void integrate_tilted_rows(const IntegralJob& job, const uint32_t* upright, uint32_t* table) {
  HAARRIER_KERNEL(integrate_tilted_rows)(job, upright, table);
}

void integrate_squares(const IntegralJob& job, int height, int step, uint32_t* columns, uint32_t* table) {
  HAARRIER_KERNEL(integrate_squares)(job, height, step, columns, table);
}

void integrate_gradient_row(const uint8_t* pixels, size_t pixel_stride, int width, float gain,
                            const uint32_t* above, uint32_t* out, size_t table_stride) {
  HAARRIER_KERNEL(integrate_gradient_row)(pixels, pixel_stride, width, gain, above, out, table_stride);
}

}  // namespace haarrier
#endif
