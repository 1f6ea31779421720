#pragma once
#include "train/miner.h"
#include "train/recipe.h"

namespace haarrier {

/// Learns to re-fit boxes from copies of the scenes' objects, and to tell those from the cascade's false
/// alarms.
Refiner train_refiner(const Recipe& recipe, std::span<const Scene* const> scenes,
                      std::vector<Origin> false_alarms, Random random);

}  // namespace haarrier
