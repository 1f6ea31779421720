#pragma once
#include "train/recipe.h"

// What a training does in place of its last parts once it is asked to stop: a few seconds' work in all.
namespace haarrier {

/// The recipe with a smaller refiner.
Recipe in_haste(Recipe recipe);

/// Leaves as many of the held-out scenes as the model scans in a moment, or none if those would say too
/// little. A cascade of few stages is slow, as it passes so many windows.
void thin_out_for_haste(const Trained& trained, std::vector<LazyScene>& scenes);

}  // namespace haarrier
