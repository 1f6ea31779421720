#pragma once
#include <string_view>
#include <vector>

namespace haarrier {

/// An instruction set. Results never depend on it; only speed does.
enum class Simd { scalar, neon, sse4, avx2, avx512 };

/// The one in use: the best that this processor has, unless capped by use_simd or by the environment
/// variable HAARRIER_SIMD. Throws Error if that holds an unknown name.
Simd active_simd();
/// Caps the instruction set for the whole process. Call it while nothing is running.
void use_simd(Simd cap);
/// Those that this processor can run, slowest first.
std::vector<Simd> supported_simd();
std::string_view simd_name(Simd simd);

}  // namespace haarrier
