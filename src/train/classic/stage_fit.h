#pragma once
#include "train/booster.h"

namespace haarrier::classic {

/// What one stage must achieve on its own samples.
struct StageGoal {
  double min_hit_rate = 0.995;
  double max_false_alarm = 0.5;
  int most_trees = 0;      ///< 0 is no limit.
  bool symmetric = false;  ///< Trees take turns between the left and the right half of the window.
  bool three_bars = true;  ///< Whether upright three-bar features may be chosen.
  /// No promise: a stage that has met its goal takes a few more trees to come nearer to this lower rate.
  double aimed_false_alarm = 1;
};

/// The state of a stage after one of its trees.
struct Round {
  double active_share = 1;
  bool mirrored = false;  ///< The tree is from the right half.
  float threshold = 0;
  double hit_rate = 0;
  double false_alarm_rate = 0;
  double error_rate = 0;  ///< At a threshold of 0.
};

enum class StageEnd { goal_met, tree_limit, stalled };

struct FittedStage {
  Stage stage;
  std::vector<Feature> features;  ///< One for each node.
  std::vector<Round> rounds;      ///< Empty if no feature splits the samples.
  StageEnd end = StageEnd::stalled;
};

/// Adds trees until the goal is met or they no longer help. The samples' sums must be 0.
FittedStage fit_stage(Booster& booster, const Patches& positives, const Patches& negatives,
                      const StageGoal& goal, Random& random);

}  // namespace haarrier::classic
