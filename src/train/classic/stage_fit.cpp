#include "train/classic/stage_fit.h"

#include <cmath>

namespace haarrier::classic {
namespace {

// A stage has stalled if this many trees together lower its false alarm rate by less than this.
constexpr size_t kPatience = 100;
constexpr double kLeastProgress = 0.005;
// For an aimed rate, a stage grows to at most this many times the trees that met its goal.
constexpr size_t kMostGrowth = 3;

// Halfway from the lowest positive that must pass to the next negative below. No more negatives pass than
// at that positive, and unseen objects have some room.
float choose_threshold(const Booster& booster, double min_hit_rate) {
  std::vector<double> sums(booster.positive_sums().begin(), booster.positive_sums().end());
  const auto may_fail =
      static_cast<size_t>((1 - static_cast<float>(min_hit_rate)) * static_cast<float>(sums.size()));
  const auto lowest = sums.begin() + static_cast<ptrdiff_t>(std::min(may_fail, sums.size() - 1));
  std::nth_element(sums.begin(), lowest, sums.end());
  double below = -INFINITY;
  for (const double sum : booster.negative_sums()) below = sum < *lowest ? std::max(below, sum) : below;
  return static_cast<float>(std::isinf(below) ? *lowest : (*lowest + below) / 2);
}

Round judge_round(const Booster& booster, const Stage& stage, bool mirrored) {
  const std::span<const double> positives = booster.positive_sums();
  const std::span<const double> negatives = booster.negative_sums();
  const double errors = positives.size() - count_passing(0, positives) + count_passing(0, negatives);
  return {booster.active_share(),
          mirrored,
          stage.threshold,
          count_passing(pass_mark(stage), positives) / positives.size(),
          count_passing(pass_mark(stage), negatives) / negatives.size(),
          errors / (positives.size() + negatives.size())};
}

FeatureFilter filter_for(const StageGoal& goal, int width, bool mirrored) {
  if (!goal.symmetric && goal.three_bars) return {};
  return [=](const Feature& feature) {
    if (!goal.three_bars && is_upright_three_bar(feature)) return false;
    const Rect& whole = feature.parts[0].rect;
    const int off_middle = 2 * whole.x + (feature.tilted ? 0 : whole.width) - width;
    return !goal.symmetric || (mirrored ? off_middle >= 0 : off_middle <= 0);
  };
}

}  // namespace

FittedStage fit_stage(Booster& booster, const Patches& positives, const Patches& negatives,
                      const StageGoal& goal, Random& random) {
  booster.reset(positives, negatives);
  FittedStage fitted;
  const auto add_tree = [&] {
    Stage& stage = fitted.stage;
    const bool mirrored = goal.symmetric && stage.trees.size() % 2 == 1;
    std::optional<Tree> tree =
        booster.add_tree(random, fitted.features, filter_for(goal, positives.window().width, mirrored));
    if (!tree) return false;
    stage.trees.push_back(std::move(*tree));
    stage.threshold = choose_threshold(booster, goal.min_hit_rate);
    fitted.rounds.push_back(judge_round(booster, stage, mirrored));
    return true;
  };
  const auto is_full = [&] { return std::ssize(fitted.rounds) == goal.most_trees; };

  double rate_to_beat = 1 - kLeastProgress;
  for (size_t idle = 0; idle < kPatience && add_tree(); ++idle) {
    const double rate = fitted.rounds.back().false_alarm_rate;
    if (rate <= goal.max_false_alarm || is_full()) {
      fitted.end = rate <= goal.max_false_alarm ? StageEnd::goal_met : StageEnd::tree_limit;
      break;
    }
    if (rate <= rate_to_beat) {
      rate_to_beat = rate - kLeastProgress;
      idle = 0;
    }
  }
  if (fitted.end != StageEnd::goal_met) return fitted;

  // A tree may also raise the rate, so the best stage so far is kept.
  FittedStage best = fitted;
  const size_t most = kMostGrowth * fitted.rounds.size();
  while (best.rounds.back().false_alarm_rate > goal.aimed_false_alarm && fitted.rounds.size() < most &&
         !is_full() && add_tree()) {
    if (fitted.rounds.back().false_alarm_rate < best.rounds.back().false_alarm_rate) best = fitted;
  }
  return best;
}

}  // namespace haarrier::classic
