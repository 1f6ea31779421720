#include "image/texture.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/texture.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS

// One lane for each pixel, in the arithmetic of Texture::sample.
using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToUnsigned<Floats>;
using Doubles = hn::ScalableTag<double>;
constexpr int kLanes = hn::MaxLanes(Floats());
constexpr int kHalf = kLanes / 2;

struct Places {
  int32_t texel[kLanes];  // Above and to the left; -1 if it is outside.
  float across[kLanes];
  float down[kLanes];
};

HWY_INLINE void place_half(Size size, const std::array<double, 9>& m, hn::Vec<Doubles> x, double y, int lane,
                           Places& places) {
  const Doubles d;
  const auto one = hn::Set(d, 1);
  const auto row_of = [&](int i) HWY_ATTR {
    return hn::Add(hn::Add(hn::Mul(hn::Set(d, m[i]), x), hn::Set(d, m[i + 1] * y)), hn::Set(d, m[i + 2]));
  };
  const auto scale = hn::Div(one, row_of(6));
  const auto u = hn::Mul(row_of(0), scale);
  const auto v = hn::Mul(row_of(3), scale);
  const auto inside = hn::And(hn::And(hn::Ge(u, hn::Zero(d)), hn::Lt(u, one)),
                              hn::And(hn::Ge(v, hn::Zero(d)), hn::Lt(v, one)));
  const auto in_texels = [&](hn::Vec<Doubles> share, int length) HWY_ATTR {
    const auto at = hn::Sub(hn::Mul(share, hn::Set(d, length)), hn::Set(d, 0.5));
    return hn::IfThenElseZero(inside, hn::Min(hn::Max(at, hn::Zero(d)), hn::Set(d, length - 1)));
  };
  const auto column = in_texels(u, size.width);
  const auto row = in_texels(v, size.height);
  const auto texel = hn::Add(hn::Mul(hn::Floor(row), hn::Set(d, size.width)), hn::Floor(column));
  const hn::Rebind<int32_t, Doubles> ints;
  const hn::Rebind<float, Doubles> floats;
  hn::StoreU(hn::DemoteTo(ints, hn::IfThenElse(inside, texel, hn::Neg(one))), ints, places.texel + lane);
  hn::StoreU(hn::DemoteTo(floats, hn::Sub(column, hn::Floor(column))), floats, places.across + lane);
  hn::StoreU(hn::DemoteTo(floats, hn::Sub(row, hn::Floor(row))), floats, places.down + lane);
}

template <typename D, typename T>
HWY_INLINE hn::Vec<D> load_halves(D d, const T* lanes) {
  return hn::Combine(d, hn::LoadU(hn::Half<D>(), lanes + kHalf), hn::LoadU(hn::Half<D>(), lanes));
}

HWY_INLINE hn::Vec<Floats> mix(hn::Vec<Floats> a, hn::Vec<Floats> b, hn::Vec<Floats> share) {
  return hn::Add(a, hn::Mul(hn::Sub(b, a), share));
}

// Adds to the grey and the alpha.
HWY_INLINE void add_samples(const Texture& texture, const Places& places, hn::Vec<Floats> (&sums)[2]) {
  const Floats d;
  const hn::RebindToSigned<Floats> ints;
  const auto outside = hn::RebindMask(d, hn::Lt(load_halves(ints, places.texel), hn::Zero(ints)));
  if (hn::AllTrue(d, outside)) return;
  size_t offsets[kLanes];
  HAARRIER_EACH(i, kLanes)
  offsets[transposed_slot<uint32_t, kLanes>(i)] = sizeof(Texel) * std::max(places.texel[i], 0);
  hn::Vec<Words> upper[4], lower[4];
  load_transposed(Words(), reinterpret_cast<const uint8_t*>(texture.texels()), offsets, upper);
  load_transposed(Words(), reinterpret_cast<const uint8_t*>(texture.texels() + texture.size().width), offsets,
                  lower);
  const auto across = load_halves(d, places.across);
  HAARRIER_EACH(i, 2) {
    const auto sample =
        mix(mix(hn::BitCast(d, upper[i]), hn::BitCast(d, upper[i + 2]), across),
            mix(hn::BitCast(d, lower[i]), hn::BitCast(d, lower[i + 2]), across), load_halves(d, places.down));
    sums[i] = hn::Add(sums[i], hn::IfThenZeroElse(outside, sample));
  }
}

void sum_samples(const Texture& texture, const QuadToSquare& to_square, int left, int y, int side,
                 std::span<Texel> sums) {
  const Floats d;
  const double step = 1.0 / side;
  for (size_t first = 0; first < sums.size(); first += kLanes) {
    const auto xs = hn::Iota(Doubles(), left + static_cast<int>(first));
    hn::Vec<Floats> totals[2] = {hn::Zero(d), hn::Zero(d)};
    for (int down = 0; down < side; ++down) {
      for (int across = 0; across < side; ++across) {
        Places places;
        HAARRIER_EACH(half, 2) {
          const auto x = hn::Add(hn::Add(xs, hn::Set(Doubles(), half * kHalf)),
                                 hn::Set(Doubles(), (across + 0.5) * step));
          place_half(texture.size(), to_square.matrix(), x, y + (down + 0.5) * step, half * kHalf, places);
        }
        add_samples(texture, places, totals);
      }
    }
    float lanes[2][kLanes];
    HAARRIER_EACH(i, 2) hn::StoreU(totals[i], d, lanes[i]);
    for (size_t i = 0; i < kLanes && first + i < sums.size(); ++i)
      sums[first + i] = {lanes[0][i], lanes[1][i]};
  }
}

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {
namespace {

void sum_plainly(const Texture& texture, const QuadToSquare& to_square, int left, int y, int side,
                 std::span<Texel> sums) {
  const double step = 1.0 / side;
  for (int x = left; Texel & sum : sums) {
    sum = {};
    for (int down = 0; down < side; ++down) {
      for (int across = 0; across < side; ++across) {
        const Texel texel = texture.sample(to_square(x + (across + 0.5) * step, y + (down + 0.5) * step));
        sum = {sum.gray + texel.gray, sum.alpha + texel.alpha};
      }
    }
    ++x;
  }
}

}  // namespace

Texel Texture::sample(Point at) const {
  if (!(at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1)) return {};
  const double x = std::max(at.x * size_.width - 0.5, 0.0);
  const double y = std::max(at.y * size_.height - 0.5, 0.0);
  const auto column = static_cast<int>(x);
  const auto row = static_cast<int>(y);
  const auto mix = [](Texel a, Texel b, float share) {
    return Texel{a.gray + (b.gray - a.gray) * share, a.alpha + (b.alpha - a.alpha) * share};
  };
  const auto across = [&](int line) {
    const Texel* pair = &texels_[static_cast<size_t>(line) * size_.width + column];
    return mix(pair[0], pair[column + 1 < size_.width], static_cast<float>(x - column));
  };
  return mix(across(row), across(std::min(row + 1, size_.height - 1)), static_cast<float>(y - row));
}

void sum_samples(const Texture& texture, const QuadToSquare& to_square, int left, int y, int side,
                 std::span<Texel> sums) {
  HAARRIER_VECTOR_KERNEL(sum_samples, &sum_plainly)(texture, to_square, left, y, side, sums);
}

}  // namespace haarrier
#endif
