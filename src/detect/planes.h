#pragma once
#include "detect/filter.h"

namespace haarrier {

// Kernels that make the filter's planes from a Tile's tables. There are none for Simd::scalar.

/// Writes a row of a plane: the first `count` entries, shifted and cut to 16 bits. At step 2 the odd columns
/// go `odd_offset` further on.
void narrow_row(const uint32_t* entries, int count, int shift, int step, int odd_offset, int16_t* out);

/// Writes the norms of a row of `count` windows, the first of which is at `window` in the first table.
void measure_norms(const TileLayout& layout, const uint32_t* window, int count, int step, int16_t* norms);

}  // namespace haarrier
