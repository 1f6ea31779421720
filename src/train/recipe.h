#pragma once
#include "haarrier/train.h"
#include "samples/augment.h"
#include "train/booster.h"

namespace haarrier {

/// Every choice that training makes before it starts.
struct Recipe {
  FeatureChoice features;
  Augmentation augmentation;
  BoostOptions boost;
  size_t positives = 0;  ///< Samples for each stage.
  size_t negatives = 0;
  double hit_rate = 0;          ///< The share of its positives that a stage keeps ...
  double false_alarm_rate = 0;  ///< ... and of its negatives, at which it is complete.
  int most_trees = 0;           ///< In one stage.
  double work = 0;              ///< In all. A unit takes about a second on one core.
};

/// The window for these objects: their typical shape, and no larger than most of them.
Size choose_window(std::span<const Scene* const> scenes);

/// Follows the options, and where they are silent the data, apart from mirroring.
Recipe choose_recipe(std::span<const Scene* const> scenes, const TrainOptions& options);

}  // namespace haarrier
