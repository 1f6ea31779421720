#pragma once
#include <gtest/gtest.h>

#include "haarrier/simd.h"

namespace haarrier::test {

/// Runs `check` under each instruction set that this processor has.
template <typename Check>
void on_every_simd(const Check& check) {
  const Simd before = active_simd();
  for (const Simd simd : supported_simd()) {
    SCOPED_TRACE(simd_name(simd));
    use_simd(simd);
    check();
  }
  use_simd(before);
}

}  // namespace haarrier::test
