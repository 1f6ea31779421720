#pragma once
#include "haarrier/train.h"
#include "samples/augment.h"
#include "samples/lazy_scene.h"
#include "train/booster.h"

namespace haarrier {

/// Every choice that training makes before it starts.
struct Recipe {
  FeatureChoice features;
  Size smallest_object;
  double first_scale = 1;  ///< See Extras.
  int margin = 0;
  int out_of_reach = 0;     ///< Boxes too small to be found.
  bool from_crops = false;  ///< The objects come without their surroundings.
  Augmentation augmentation;
  bool mirrored_objects_are_false = false;
  double generated_pixels = 0;  ///< Of backgrounds.

  BoostOptions boost;
  std::optional<int> depth;  ///< Unset, stumps for as long as a few of them make a stage.
  size_t positives = 0;      ///< Samples for each stage.
  size_t negatives = 0;
  double hit_rate = 0;          ///< The share of its positives that a stage keeps ...
  double false_alarm_rate = 0;  ///< ... and of its negatives, at which it is complete.
  int most_trees = 0;           ///< In one stage.
  int most_stages = 0;
  double work = 0;  ///< For the cascade. A unit takes about a second on one core.

  std::optional<Refiner> refiner;  ///< Its shape, without networks.
  size_t refiner_positives = 0;
  size_t refiner_negatives = 0;
  size_t refiner_steps = 0;

  Workers workers() const { return {boost.threads, boost.beat}; }
};

/// Follows the options, and where they are silent the scenes. Mirroring is left off.
Recipe choose_recipe(std::span<const LazyScene* const> scenes, const TrainOptions& options);

}  // namespace haarrier
