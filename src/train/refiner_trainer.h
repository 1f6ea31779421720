#pragma once
#include "train/miner.h"
#include "train/recipe.h"

namespace haarrier {

struct FalseAlarms {
  std::span<const LazyScene* const> scenes;  ///< Those of the miner.
  std::vector<Origin> origins;
};

/// Learns to re-fit boxes from copies of the scenes' objects, and to tell those from the cascade's false
/// alarms.
Refiner train_refiner(const Recipe& recipe, std::span<const LazyScene* const> scenes,
                      FalseAlarms false_alarms, Random random);

}  // namespace haarrier
