#pragma once
#include "train/positives.h"
#include "train/recipe.h"

namespace haarrier {

/// Whether mirror images pass for the real thing: a few stumps, fitted on some objects, cannot tell the
/// others from theirs. They can for an arrow or a word.
bool is_safe_to_mirror(std::span<const Object> objects, const Recipe& recipe, Random random);

/// The correlation, from -1 to 1, of a picture's coarse pattern with its mirror image's. `alpha` may be
/// empty.
double likeness_to_mirror_image(GrayView picture, GrayView alpha);

}  // namespace haarrier
