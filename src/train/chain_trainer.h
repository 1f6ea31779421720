#pragma once
#include "train/miner.h"
#include "train/positives.h"
#include "train/recipe.h"

namespace haarrier {

enum class Stop {
  work_done,
  most_stages,
  no_false_alarms,  ///< The scenes hold too few to learn from.
  no_progress,      ///< No feature tells the samples apart.
};

/// Grows a cascade of chained stages. Each has new copies of the objects, the negatives that are still
/// left, and as many newly mined ones as it takes.
class ChainTrainer {
 public:
  /// The arguments must outlive this.
  ChainTrainer(const Recipe& recipe, std::span<const Object> objects, const std::vector<const Scene*>& scenes,
               Random random, const std::function<void(const TrainProgress&)>& on_progress);

  Stop run();

  const Cascade& cascade() const { return cascade_; }
  const std::vector<StageSummary>& stages() const { return summaries_; }
  /// Every one that was mined, the hardest last.
  const std::vector<Origin>& false_alarms() const { return false_alarms_; }
  int depth() const { return depth_; }

 private:
  std::optional<Stop> add_stage();
  size_t refill_negatives(const PreparedCascade& prepared, const Patches& positives);
  bool fit_stage(Stage& stage, StageSummary& summary);
  void set_depth(int depth);
  void keep_hard_negatives(float mark);
  double work_done() const;
  void report(std::string_view activity, double extra_work = 0) const;

  const Recipe& recipe_;
  std::span<const Object> objects_;
  Random random_;
  const std::function<void(const TrainProgress&)>& on_progress_;
  FeatureSpace space_;
  int depth_;
  std::optional<Booster> booster_;
  Miner miner_;
  Cascade cascade_;
  std::vector<StageSummary> summaries_;
  Patches negatives_;  // Those that pass every stage come first.
  size_t live_negatives_ = 0;
  std::vector<Origin> false_alarms_;
  int trees_ = 0;
  double pass_rate_ = 1;         // Of background windows, through the stages so far.
  double nodes_per_window_ = 0;  // That scanning them takes.
  double other_work_ = 0;        // All but the present booster's.
};

}  // namespace haarrier
