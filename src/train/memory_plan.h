#pragma once
#include "train/recipe.h"

namespace haarrier {

/// How a training stays within its memory. Neither choice changes the model.
struct MemoryPlan {
  int threads = 1;
  double image_bytes = 0;  ///< For keeping pixels that could be made again.
};

/// In bytes: that of the options, or else a share of the machine's.
double memory_budget(const TrainOptions& options);

/// `held_bytes` are in use throughout. Throws Error if the samples alone need more than may be used.
MemoryPlan plan_memory(const Recipe& recipe, std::span<const LazyScene* const> scenes, double held_bytes,
                       const TrainOptions& options);

}  // namespace haarrier
