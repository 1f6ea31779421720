// Helpers for kernels. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(HAARRIER_BASE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HAARRIER_BASE_SIMD_INL_H
#undef HAARRIER_BASE_SIMD_INL_H
#else
#define HAARRIER_BASE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#ifndef HAARRIER_EACH
/// A short loop that must be unrolled, so that the arrays it indexes stay in registers.
#define HAARRIER_EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); ++i)
#endif

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
#if HAARRIER_VECTORS

/// Keeps a value in a register. Otherwise GCC loads it again for each use, and loads are what limits a scan.
template <typename V>
HWY_INLINE V pinned(V value) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC && !HWY_COMPILER_CLANG
  asm("" : "+v"(value.raw));
#endif
  return value;
}

/// `sum`, plus `term` in the lanes of `mask`. With mask registers that is one instruction.
template <typename M, typename V>
HWY_INLINE V add_where(M mask, V sum, V term) {
#if HWY_TARGET == HWY_AVX3
  // With the intrinsic, GCC copies the sum there and back.
  if constexpr (sizeof(hn::TFromV<V>) == 2) {
    asm("vpaddw %2, %0, %0%{%1%}" : "+v"(sum.raw) : "Yk"(mask.raw), "v"(term.raw));
  } else {
    asm("vpaddd %2, %0, %0%{%1%}" : "+v"(sum.raw) : "Yk"(mask.raw), "v"(term.raw));
  }
  return sum;
#else
  return hn::Add(sum, hn::IfThenElseZero(mask, term));
#endif
}

/// The first Count offsets, read eight bytes at a time: on AMD's cores a scalar load takes a vector load's
/// turn.
template <int Count, typename Offset>
HWY_INLINE std::array<size_t, Count> read_offsets(const Offset* offsets) {
  constexpr int kPerWord = 8 / sizeof(Offset);
  std::array<size_t, Count> result{};
  uint64_t word = 0;
  HAARRIER_EACH(i, Count) {
    if (i % kPerWord == 0) {
      std::memcpy(&word, offsets + i, sizeof word);
    } else if constexpr (kPerWord > 1) {
      word >>= 8 * sizeof(Offset);
    }
    asm("" : "+r"(word));
    result[i] = i % kPerWord == kPerWord - 1 ? word : static_cast<std::make_unsigned_t<Offset>>(word);
  }
  return result;
}

/// A bit for each lane, the first lane's lowest.
template <typename D>
HWY_INLINE uint32_t bits_of(D d, hn::Mask<D> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  uint32_t bits = 0;
  std::memcpy(&bits, bytes, (hn::MaxLanes(D()) + 7) / 8);
  return bits;
}

/// A vector of 16-byte blocks, the i-th from `base + offsets[i]`.
template <typename Bytes, typename Offset>
HWY_INLINE hn::Vec<Bytes> load_blocks(Bytes d, const uint8_t* base, const Offset* offsets) {
  constexpr size_t kBlocks = hn::MaxLanes(Bytes()) / 16;
  if constexpr (kBlocks == 1) {
    return hn::LoadU(d, base + *offsets);
  } else {
    const hn::Half<Bytes> half;
    return hn::Combine(d, load_blocks(half, base, offsets + kBlocks / 2), load_blocks(half, base, offsets));
  }
}

/// Where load_transposed expects the offset for a lane.
template <typename T, size_t Lanes>
constexpr size_t transposed_slot(size_t lane) {
  constexpr size_t kPerBlock = 16 / sizeof(T);
  return lane % kPerBlock * (Lanes / kPerBlock) + lane / kPerBlock;
}

/// Reads 16 bytes for each lane, from `base` plus that lane's offset, into as many vectors as they fill.
template <typename D, typename Offset, int Count>
HWY_INLINE void load_transposed(D d, const uint8_t* base, const Offset* offsets, hn::Vec<D> (&out)[Count]) {
  static_assert(Count * sizeof(hn::TFromD<D>) == 16);
  constexpr int kBlocks = hn::MaxLanes(D()) / Count;
  HAARRIER_EACH(i, Count) {
    out[i] = hn::BitCast(d, load_blocks(hn::Repartition<uint8_t, D>(), base,
                                        read_offsets<kBlocks>(offsets + i * kBlocks).data()));
  }
  // Each perfect shuffle moves one bit of an item's row number into its column number.
  HAARRIER_EACH(round, __builtin_ctz(Count)) {
    hn::Vec<D> in[Count];
    HAARRIER_EACH(i, Count) in[i] = out[i];
    HAARRIER_EACH(i, Count / 2) {
      out[2 * i] = hn::InterleaveLower(d, in[i], in[i + Count / 2]);
      out[2 * i + 1] = hn::InterleaveUpper(d, in[i], in[i + Count / 2]);
    }
  }
}

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
