#pragma once
#include <span>
#include <vector>

#include "samples/lazy_scene.h"

namespace haarrier {

struct Holdout {
  std::vector<const LazyScene*> training;
  std::vector<const LazyScene*> validation;  ///< Empty if too few images have objects.
};

/// Sets aside about an eighth of the annotated scenes and of the backgrounds. They go in runs, since
/// neighbours in a list are often frames of one video.
Holdout hold_out(std::span<const LazyScene> scenes);

}  // namespace haarrier
