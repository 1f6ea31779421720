#include "haarrier/simd.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "base/kernel.h"
#include "haarrier/error.h"

namespace haarrier {
namespace {

constexpr std::array<std::string_view, 5> kNames = {"scalar", "neon", "sse4", "avx2", "avx512"};

Simd best_within(Simd cap) {
  const std::vector<Simd> supported = supported_simd();
  return *(std::upper_bound(supported.begin(), supported.end(), cap) - 1);
}

Simd cap_from_environment() {
  const char* name = std::getenv("HAARRIER_SIMD");
  if (!name || !*name) return Simd::avx512;
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) {
    throw Error("", fmt::format("HAARRIER_SIMD is \"{}\", which is no instruction set", name),
                fmt::format("unset it, or use one of {}", fmt::join(kNames, ", ")));
  }
  return static_cast<Simd>(found - kNames.begin());
}

}  // namespace

std::atomic<int> detail::simd_in_use = -1;

std::vector<Simd> supported_simd() {
  std::vector<Simd> supported = {Simd::scalar};
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("sse4.2")) return supported;
  supported.push_back(Simd::sse4);
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
    return supported;
  }
  supported.push_back(Simd::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq")) {
    supported.push_back(Simd::avx512);
  }
#elif defined(__aarch64__)
  supported.push_back(Simd::neon);
#endif
  return supported;
}

Simd active_simd() {
  if (detail::simd_in_use < 0) use_simd(cap_from_environment());
  return static_cast<Simd>(detail::simd_in_use.load());
}

void use_simd(Simd cap) { detail::simd_in_use = static_cast<int>(best_within(cap)); }

std::string_view simd_name(Simd simd) { return kNames[static_cast<size_t>(simd)]; }

}  // namespace haarrier
