#pragma once
// Include this before Highway in each file of kernels. Highway compiles such a file once for each
// instruction set; the choice among them is made here, as its own dispatch needs its slow-loading library.

#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#define HWY_DISABLE_PCLMUL_AES
#define HAARRIER_BEST_OF(name) nullptr, HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)
#define HAARRIER_VECTORS (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)
#elif defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HAARRIER_BEST_OF(name) &HWY_STATIC_DISPATCH(name)
#define HAARRIER_VECTORS 1
#else
#define HWY_COMPILE_ONLY_SCALAR
#define HAARRIER_BEST_OF(name) nullptr
#define HAARRIER_VECTORS 0
#endif

#include <array>
#include <atomic>

#include "haarrier/simd.h"

namespace haarrier {

namespace detail {
/// active_simd() as a number, or -1 until that is first called. Kernels run for each row, so they read this.
extern std::atomic<int> simd_in_use;
}  // namespace detail

/// The version of a kernel for the instruction set in use. `Versions` are in the order of Simd.
template <typename Function, Function... Versions>
Function choose_kernel() {
  static constexpr std::array<Function, 5> kVersions = {Versions...};
  int index = detail::simd_in_use.load(std::memory_order_relaxed);
  if (index < 0) index = static_cast<int>(active_simd());
  while (index > 0 && !kVersions[index]) --index;
  return kVersions[index];
}

}  // namespace haarrier

/// A kernel that also compiles for one lane.
#define HAARRIER_KERNEL(name) HAARRIER_VECTOR_KERNEL(name, HWY_CHOOSE_FALLBACK(name))

/// A kernel that exists only `#if HAARRIER_VECTORS`, with a plain function to take its place otherwise.
#define HAARRIER_VECTOR_KERNEL(name, plain) choose_kernel<decltype(plain), plain, HAARRIER_BEST_OF(name)>()

/// The same with nothing in its place: not to be called under Simd::scalar.
#define HAARRIER_VECTOR_ONLY_KERNEL(name) choose_kernel<decltype(&name), nullptr, HAARRIER_BEST_OF(name)>()
