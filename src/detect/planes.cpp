#include "detect/planes.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace hn = hwy::HWY_NAMESPACE;
using Sums = hn::ScalableTag<uint32_t>;
using Words = hn::Repartition<int16_t, Sums>;
constexpr int kSums = hn::MaxLanes(Sums());
constexpr int kWords = 2 * kSums;

HWY_INLINE hn::Vec<Words> load_narrow(const uint32_t* entries, int shift) {
  const auto load = [&](int at) {
    return hn::BitCast(Words(), hn::ShiftRightSame(hn::LoadU(Sums(), entries + at), shift));
  };
  return hn::ConcatEven(Words(), load(kSums), load(0));
}

void narrow_rows(const Tile& tile, IntegralPlane plane, int first, int end, int16_t* out) {
  const Words d;
  const size_t stride = tile.layout().stride;
  const int count = tile.pixels().width + 1;
  const bool is_split = tile.step() == 2;
  const uint32_t* entries = tile.tables() + plane.table * tile.layout().table_size + first * stride;
  out += first * stride;
  for (int y = first; y < end; ++y, entries += stride, out += stride) {
    for (int x = 0; x < count && !is_split; x += kWords)
      hn::StoreU(load_narrow(entries + x, plane.shift), d, out + x);
    for (int x = 0; x < count && is_split; x += 2 * kWords) {
      const auto low = load_narrow(entries + x, plane.shift);
      const auto high = load_narrow(entries + x + kWords, plane.shift);
      hn::StoreU(hn::ConcatEven(d, high, low), d, out + x / 2);
      hn::StoreU(hn::ConcatOdd(d, high, low), d, out + (stride + x) / 2);
    }
  }
}

template <int Step>
HWY_INLINE void measure_row(const TileLayout& layout, const uint32_t* window, int count, int16_t* norms) {
  const Sums d;
  const hn::RebindToSigned<Sums> ints;
  const hn::RebindToFloat<Sums> reals;
  const Rect interior = interior_of(layout.window);
  const uint32_t* top = window + layout.table_offset(0, interior.y);
  const uint32_t* bottom = window + layout.table_offset(0, interior.bottom());
  const uint32_t* squares = window + kSquares * layout.table_size;
  const auto across = [&](const uint32_t* row) {
    return hn::Sub(hn::LoadU(d, row + interior.right()), hn::LoadU(d, row + interior.x));
  };
  const auto sums_at = [&](int x) { return hn::Sub(across(bottom + x), across(top + x)); };
  const auto to_mean = hn::Set(reals, kNormsPerGrayLevel / interior.area());
  const auto to_mean_square = hn::Set(reals, 2.0 * kNormsPerGrayLevel * kNormsPerGrayLevel / interior.area());

  for (int i = 0; i < count; i += kSums) {
    const int x = i * Step;
    auto sum = sums_at(x);
    auto sum_of_squares = across(squares + x);
    if constexpr (Step == 2) {
      sum = hn::ConcatEven(d, sums_at(x + kSums), sum);
      sum_of_squares = hn::ConcatEven(d, across(squares + x + kSums), sum_of_squares);
    }
    // Halved so that it converts as a signed number. The odd bit is put back, as tiny windows would miss it.
    const auto odd = hn::ConvertTo(reals, hn::BitCast(ints, hn::And(sum_of_squares, hn::Set(d, 1))));
    const auto half = hn::MulAdd(odd, hn::Set(reals, 0.5F),
                                 hn::ConvertTo(reals, hn::BitCast(ints, hn::ShiftRight<1>(sum_of_squares))));
    const auto mean = hn::Mul(hn::ConvertTo(reals, hn::BitCast(ints, sum)), to_mean);
    const auto variance = hn::NegMulAdd(mean, mean, hn::Mul(half, to_mean_square));
    const auto norm = hn::Add(hn::Sqrt(hn::Max(variance, hn::Zero(reals))), hn::Set(reals, 0.5F));
    const hn::Rebind<int16_t, Sums> narrow;
    hn::StoreU(hn::DemoteTo(narrow, hn::ConvertTo(ints, norm)), narrow, norms + i);
  }
}

void measure_norms(const Tile& tile, int first, int last, int count, int16_t* norms) {
  const TileLayout layout = tile.layout();
  const int step = tile.step();
  for (int y = first; y <= last; y += step) {
    const uint32_t* window = tile.window_at({0, y});
    int16_t* out = norms + y * layout.stride;
    step == 1 ? measure_row<1>(layout, window, count, out) : measure_row<2>(layout, window, count, out);
  }
}
#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void narrow_rows(const Tile& tile, IntegralPlane plane, int first, int end, int16_t* out) {
  HAARRIER_VECTOR_ONLY_KERNEL(narrow_rows)(tile, plane, first, end, out);
}

void measure_norms(const Tile& tile, int first, int last, int count, int16_t* norms) {
  HAARRIER_VECTOR_ONLY_KERNEL(measure_norms)(tile, first, last, count, norms);
}

}  // namespace haarrier
#endif
