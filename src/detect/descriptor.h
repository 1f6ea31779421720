#pragma once
#include "haarrier/extras.h"
#include "image/mipmap.h"

namespace haarrier {

inline size_t descriptor_size(const Refiner& refiner) {
  return static_cast<size_t>(refiner.cells.width) * refiner.cells.height * Refiner::kInputsPerCell;
}

/// The patch that a refiner looks at: its grid of cells, and a pixel all round for the gradients.
inline Size patch_size(const Refiner& refiner) {
  return {refiner.cells.width * refiner.cell_pixels + 2, refiner.cells.height * refiner.cell_pixels + 2};
}

/// Where that patch lies for a box.
Placement place_patch(const Refiner& refiner, const Box& box);

/// The refiner's inputs for a patch, which needs a vector's slack. Each cell has 16 directions of gradient
/// and 8 orientations, normalised against the cells around it, then 4 measures of its contrast and 4 of
/// brightness.
void describe_patch(const Refiner& refiner, const uint8_t* patch, uint8_t* out);

}  // namespace haarrier
