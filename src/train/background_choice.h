#pragma once
#include "base/random.h"
#include "haarrier/train.h"
#include "samples/lazy_scene.h"

namespace haarrier {

/// Leaves no more of the scenes without boxes than this effort can search, so that the rest are never
/// decoded. Each folder gets an equal share: a few hard backgrounds must not drown among many easy ones.
/// Returns a note if any were dropped. Every scene must have its file.
std::optional<std::string> limit_backgrounds(std::vector<LazyScene>& scenes, Effort effort, Random random);

}  // namespace haarrier
