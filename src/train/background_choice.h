#pragma once
#include "base/random.h"
#include "haarrier/train.h"

namespace haarrier {

/// The images, with no more of those without boxes than this effort can search, so that the rest are never
/// decoded. Each folder gets an equal share: a few hard backgrounds must not drown among many easy ones.
/// The result has a note if any were left out.
Dataset limit_backgrounds(std::span<const AnnotatedImage> images, Effort effort, Random random);

}  // namespace haarrier
