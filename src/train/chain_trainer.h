#pragma once
#include "train/chain_state.h"
#include "train/positives.h"
#include "train/recipe.h"

namespace haarrier {

enum class Stop {
  work_done,
  most_stages,
  no_false_alarms,  ///< The scenes hold too few to learn from.
  no_progress,      ///< No feature tells the samples apart.
  asked,
};

/// Grows a cascade of chained stages. Each has new copies of the objects, the negatives that are still
/// left, and as many newly mined ones as it takes.
class ChainTrainer {
 public:
  /// The recipe, the objects and the scenes must outlive this.
  ChainTrainer(const Recipe& recipe, std::span<const Object> objects,
               const std::vector<const LazyScene*>& scenes, Random random,
               std::function<void(const TrainProgress&)> on_progress);

  /// Whether a trainer with these arguments could have reached the state.
  bool fits(const ChainState& state) const;
  void resume(ChainState state);

  /// `on_stage` is called after each new stage, which is the one moment at which the state can be resumed.
  /// If a callback throws, the stages so far and their false alarms still make a model.
  Stop run(const std::function<void()>& on_stage);

  const ChainState& state() const { return state_; }
  /// Those that its false alarms refer to.
  const std::vector<const LazyScene*>& scenes() const { return miner_.scenes(); }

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
  std::function<void(const TrainProgress&)> on_progress_;
  FeatureSpace space_;
  std::optional<Booster> booster_;
  Miner miner_;
  ChainState state_;
  int trees_ = 0;
};

}  // namespace haarrier
