#pragma once
#include "detect/filter.h"
#include "detect/tile.h"

namespace haarrier {

// Kernels that make the filter's planes from a Tile's tables. There are none for Simd::scalar.

/// Writes the rows from `first` up to `end` of a plane, which begins at `out`.
void narrow_rows(const Tile& tile, IntegralPlane plane, int first, int end, int16_t* out);

/// Writes the norms of the first `count` windows in each row that has windows, from `first` to `last`.
void measure_norms(const Tile& tile, int first, int last, int count, int16_t* norms);

}  // namespace haarrier
