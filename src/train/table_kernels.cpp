#include "train/table_kernels.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/table_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace {

using Ints = hn::ScalableTag<int32_t>;
using Reals = hn::RebindToFloat<Ints>;
using Values = hn::Vec<Reals>;
constexpr size_t kLanes = hn::MaxLanes(Ints());

// Stores `value_at(i)` for each vector of samples.
template <typename ValueAt>
HWY_INLINE ValueRange fill(size_t count, float* values, const ValueAt& value_at) {
  const Reals d;
  Values low = hn::Set(d, hwy::HighestValue<float>());
  Values high = hn::Set(d, hwy::LowestValue<float>());
  for (size_t i = 0; i < count; i += kLanes) {
    const Values value = value_at(i);
    low = hn::Min(low, value);
    high = hn::Max(high, value);
    hn::StoreU(value, d, values + i);
  }
  return {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
}

// The rows of a rectangle's four corners.
struct RectRows {
  std::array<const int32_t*, 4> rows;

  HWY_INLINE hn::Vec<Ints> sum(size_t i) const {
    const auto at = [&](int corner) HWY_ATTR { return hn::Load(Ints(), rows[corner] + i); };
    return hn::Sub(hn::Sub(hn::Add(at(0), at(3)), at(1)), at(2));
  }
};

RectRows rows_of(const SampleTable& table, const int32_t* corners) {
  RectRows rect{};
  for (size_t i = 0; i < 4; ++i) rect.rows[i] = reinterpret_cast<const int32_t*>(table.row(corners[i]));
  return rect;
}

template <int Parts>
ValueRange haar_values(const FlatSplit& feature, const SampleTable& table, float* values) {
  const Reals d;
  RectRows rects[Parts];
  HAARRIER_EACH(part, Parts) rects[part] = rows_of(table, &feature.corners[4 * part]);
  const std::array<float, 3> weights = feature.weights;
  const float* gains = table.gains();
  return fill(table.size(), values, [&](size_t i) HWY_ATTR {
    const auto part = [&](int p) HWY_ATTR {
      return hn::Mul(hn::Set(d, weights[p]), hn::ConvertTo(d, rects[p].sum(i)));
    };
    Values total = hn::Add(part(0), part(1));
    if constexpr (Parts == 3) total = hn::Add(total, part(2));
    return hn::Mul(total, hn::Load(d, gains + i));
  });
}

ValueRange lbp_values(const FlatSplit& feature, const SampleTable& table, float* values) {
  const Ints d;
  RectRows cells[9];
  for (int cell = 0; cell < 9; ++cell) {
    const int top = cell / 3 * feature.corners[4];
    const int bottom = top + feature.corners[4];
    const int32_t* column = &feature.corners[cell % 3];
    const int32_t corners[4] = {top + column[0], top + column[1], bottom + column[0], bottom + column[1]};
    cells[cell] = rows_of(table, corners);
  }
  fill(table.size(), values, [&](size_t i) HWY_ATTR {
    const auto centre = cells[4].sum(i);
    auto code = hn::Zero(d);
    HAARRIER_EACH(bit, 8) {
      code = hn::Or(
          code, hn::IfThenZeroElse(hn::Lt(cells[kLbpCellOfBit[bit]].sum(i), centre), hn::Set(d, 1 << bit)));
    }
    return hn::ConvertTo(Reals(), code);
  });
  return {0, 255};
}

ValueRange hog_values(const FlatSplit& feature, const SampleTable& table, float* values) {
  const Reals d;
  const RectRows cell = rows_of(table, &feature.corners[0]);
  const RectRows block = rows_of(table, &feature.corners[4]);
  return fill(table.size(), values, [&](size_t i) HWY_ATTR {
    const Values gain = hn::Load(d, table.gains() + i);
    const Values least = hn::Set(d, 0.001F);
    const Values part = hn::Mul(hn::ConvertTo(d, cell.sum(i)), gain);
    const Values whole = hn::Mul(hn::ConvertTo(d, block.sum(i)), gain);
    return hn::IfThenElseZero(hn::Gt(part, least), hn::Div(part, hn::Add(whole, least)));
  });
}

}  // namespace

void copy_to_columns(const uint32_t* entries, const size_t* starts, int count, uint32_t* out, size_t stride) {
#if HAARRIER_VECTORS
  for (size_t first = 0; first < kTableColumnsAtOnce; first += kLanes) {
    size_t offsets[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane)
      offsets[transposed_slot<uint32_t, kLanes>(lane)] = starts[first + lane] * sizeof(uint32_t);
    for (int entry = 0; entry < count; entry += 4) {
      hn::Vec<Ints> rows[4];
      load_transposed(Ints(), reinterpret_cast<const uint8_t*>(entries + entry), offsets, rows);
      HAARRIER_EACH(i, 4)
      hn::Store(rows[i], Ints(), reinterpret_cast<int32_t*>(out + (entry + i) * stride + first));
    }
  }
#else
  for (int entry = 0; entry < count; ++entry) {
    for (size_t i = 0; i < kTableColumnsAtOnce; ++i) out[entry * stride + i] = entries[starts[i] + entry];
  }
#endif
}

ValueRange feature_values(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
                          float* values) {
  if (kind == FeatureKind::lbp) return lbp_values(feature, table, values);
  if (kind == FeatureKind::hog) return hog_values(feature, table, values);
  return (feature.weights[2] == 0 ? haar_values<2> : haar_values<3>)(feature, table, values);
}

void bin_values(const float* values, size_t count, float low, float scale, uint16_t* bins) {
  const Reals d;
  const hn::Rebind<uint16_t, Reals> narrow;
  for (size_t i = 0; i < count; i += kLanes) {
    const Values place = hn::Mul(hn::Sub(hn::LoadU(d, values + i), hn::Set(d, low)), hn::Set(d, scale));
    hn::StoreU(hn::DemoteTo(narrow, hn::ConvertTo(Ints(), place)), narrow, bins + i);
  }
}

double squared_merits(const int32_t* lefts, size_t count, double* merits) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<int32_t, decltype(d)> ints;
  const auto all_balance = hn::Set(d, lefts[2 * count - 2] - lefts[2 * count - 1]);
  const auto all_weight = hn::Set(d, lefts[2 * count - 2] + lefts[2 * count - 1]);
  auto best = hn::Zero(d);
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::Vec<decltype(ints)> positive, negative;
    hn::LoadInterleaved2(ints, lefts + 2 * i, positive, negative);
    const auto balance = hn::PromoteTo(d, hn::Sub(positive, negative));
    const auto weight = hn::PromoteTo(d, hn::Add(positive, negative));
    const auto right_balance = hn::Sub(all_balance, balance);
    const auto right_weight = hn::Sub(all_weight, weight);
    // Both sides' merits over one denominator. If that is 0, so is the numerator.
    const auto top = hn::Add(hn::Mul(hn::Mul(balance, balance), right_weight),
                             hn::Mul(hn::Mul(right_balance, right_balance), weight));
    const auto merit = hn::Div(top, hn::Max(hn::Mul(weight, right_weight), hn::Set(d, 1)));
    hn::StoreU(merit, d, merits + i);
    best = hn::Max(best, merit);
  }
  return hn::GetLane(hn::MaxOfLanes(d, best));
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void copy_to_columns(const uint32_t* entries, const size_t* starts, int count, uint32_t* out, size_t stride) {
  HAARRIER_KERNEL(copy_to_columns)(entries, starts, count, out, stride);
}

ValueRange feature_values(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
                          float* values) {
  return HAARRIER_KERNEL(feature_values)(kind, feature, table, values);
}

void bin_values(const float* values, size_t count, float low, float scale, uint16_t* bins) {
  HAARRIER_KERNEL(bin_values)(values, count, low, scale, bins);
}

double squared_merits(const int32_t* lefts, size_t count, double* merits) {
  return HAARRIER_KERNEL(squared_merits)(lefts, count, merits);
}

}  // namespace haarrier
#endif
