#pragma once
#include "train/positives.h"
#include "train/recipe.h"

namespace haarrier {

/// Whether mirror images pass for the real thing: a few stumps, fitted on some objects, cannot tell the
/// others from theirs. They can for an arrow or a word.
bool is_safe_to_mirror(std::span<const Object> objects, const Recipe& recipe, Random random);

}  // namespace haarrier
