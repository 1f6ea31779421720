// Features in lanes of 16 or 32 bits. Included once for each instruction set.
#if defined(HAARRIER_DETECT_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HAARRIER_DETECT_FEATURES_INL_H
#undef HAARRIER_DETECT_FEATURES_INL_H
#else
#define HAARRIER_DETECT_FEATURES_INL_H
#endif

#include "base/simd-inl.h"
#include "detect/haar_form.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS

template <Shape Form>
constexpr int kCornersOf = Form == Shape::edge                                     ? 6
                           : Form == Shape::bar                                    ? 8
                           : Form == Shape::checker                                ? 9
                           : Form == Shape::slices                                 ? 3
                           : Form == Shape::any_haar                               ? 12
                           : Form == Shape::small_lbp || Form == Shape::medium_lbp ? 5
                                                                                   : 6;

/// The sum of the rectangle whose corners are `at(first)` to `at(first + 3)`.
template <typename At>
HWY_INLINE auto rect_sum(const At& at, int first) {
  return hn::Sub(hn::Sub(hn::Add(at(first), at(first + 3)), at(first + 1)), at(first + 2));
}

/// The value of an edge, a bar or a checker, whose corners are `at(i)`.
template <Shape Form, typename At, typename V>
HWY_INLINE V merged_haar_value(const At& at, V weight) {
  if constexpr (Form == Shape::checker) {
    const auto total = [&](int i) HWY_ATTR {
      return hn::Add(hn::Add(hn::Add(at(i), at(i + 1)), at(i + 2)), at(i + 3));
    };
    return hn::Add(total(0), hn::ShiftLeft<1>(hn::Sub(hn::ShiftLeft<1>(at(8)), total(4))));
  } else {
    return hn::Add(rect_sum(at, 0),
                   hn::Mul(weight, Form == Shape::edge ? hn::Sub(at(4), at(5)) : rect_sum(at, 4)));
  }
}

/// An LBP feature's nine cell sums.
template <typename D>
class LbpCells {
 public:
  /// The grid's top row of corners lies at `columns`, and each further row `row_step` on, all in units of
  /// Scale bytes from `window`.
  template <int Scale>
  static HWY_INLINE LbpCells load(const void* window, const size_t* columns, size_t row_step) {
    LbpCells cells;
    const char* row = static_cast<const char*>(window);
    hn::Vec<D> above[3];
    HAARRIER_EACH(y, 4) {
      hn::Vec<D> entries[4];
      HAARRIER_EACH(x, 4) {
        entries[x] = hn::LoadU(D(), reinterpret_cast<const hn::TFromD<D>*>(row + Scale * columns[x]));
      }
      entries[1] = pinned(entries[1]);
      entries[2] = pinned(entries[2]);
      HAARRIER_EACH(x, 3) {
        const hn::Vec<D> strip = pinned(hn::Sub(entries[x + 1], entries[x]));
        if (y > 0) cells.sums_[y - 1][x] = pinned(hn::Sub(strip, above[x]));
        above[x] = strip;
      }
      row += Scale * row_step;
      asm("" : "+r"(row));  // One register for the row, not sixteen for the corners.
    }
    return cells;
  }

  HWY_INLINE hn::Vec<D> centre() const { return sums_[1][1]; }
  /// The outer cell that gives this bit of the code.
  HWY_INLINE hn::Vec<D> outer(int bit) const { return sums_[kLbpCellOfBit[bit] / 3][kLbpCellOfBit[bit] % 3]; }

 private:
  HWY_INLINE LbpCells() {}  // NOLINT(modernize-use-equals-default): that would miss the target's attributes.

  hn::Vec<D> sums_[3][3];
};

/// Where the code is not among `codes`, which come from lbp_table. `is_darker(bit)` gives the mask of the
/// lanes whose code has that bit clear.
template <typename D, typename IsDarker>
HWY_INLINE hn::Mask<D> lbp_goes_right(D d, const uint8_t* codes, const IsDarker& is_darker) {
  const hn::Repartition<uint8_t, D> bytes;
  // The inverse of some of the code's bits, plus `base`, in each lane's low byte.
  const auto gather = [&](int first, int count, int base) HWY_ATTR {
#if HWY_TARGET == HWY_AVX3
    auto value = hn::Set(d, base);
    HAARRIER_EACH(i, count) value = add_where(is_darker(first + i), value, hn::Set(d, 1 << i));
    return value;
#else
    // Averaging with all ones or all zeros shifts a bit in at the top.
    const hn::Repartition<uint16_t, D> words;
    auto value = hn::Zero(words);
    HAARRIER_EACH(i, count)
    value = hn::AverageRound(value, hn::BitCast(words, hn::VecFromMask(d, is_darker(first + i))));
    return count == 4 ? hn::ShiftRight<12>(value) : hn::Or(hn::ShiftRight<13>(value), hn::Set(words, base));
#endif
  };
  const auto look_up = [&](const uint8_t* table, auto index) HWY_ATTR {
    return hn::BitCast(d, hn::TableLookupBytes(hn::LoadDup128(bytes, table), hn::BitCast(bytes, index)));
  };
  const auto byte_index = gather(3, 4, 0);
  const auto byte = hn::IfThenElse(is_darker(7), look_up(codes + 16, byte_index), look_up(codes, byte_index));
  // A lane's other bytes have the index 0, or repeat the low one.
  alignas(16) static constexpr uint8_t kBit[16] = {0, 0, 0, 0, 0, 0, 0, 0, 128, 64, 32, 16, 8, 4, 2, 1};
  const auto bit = look_up(kBit, gather(0, 3, 8));
  return hn::Eq(hn::And(byte, bit), hn::Zero(d));
}

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
