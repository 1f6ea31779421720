#pragma once
#include "train/chain_state.h"
#include "train/recipe.h"

// What a training does in place of its last parts once it is asked to stop: a few seconds' work in all.
namespace haarrier {

/// Whether the stages reject enough windows for a refiner to judge the rest. The first few are soon trained.
bool is_usable(const ChainState& state);

/// The recipe with a smaller refiner.
Recipe in_haste(Recipe recipe);

/// Leaves as many of the held-out scenes as the model scans in a moment, but enough to set a threshold by. A
/// cascade of few stages is slow, as it passes so many windows.
void thin_out_for_haste(const Trained& trained, std::vector<LazyScene>& scenes);

}  // namespace haarrier
