#pragma once
#include "train/classic/negatives.h"
#include "train/classic/stage_fit.h"

// Training as OpenCV's tools define it: each stage starts afresh, on fixed positives, and meets stated rates.
namespace haarrier::classic {

struct Options {
  FeatureChoice features{.window = {24, 24}, .mode = HaarMode::basic};
  BoostOptions boost{.trim_rate = 0.95};  ///< The trainer chooses its search effort.
  StageGoal goal;
  size_t positives = 2000;  ///< For each stage.
  size_t negatives = 1000;
  int stages = 20;         ///< No limit if `extra_branches` is above 0.
  double leaf_rate = 0;    ///< A branch ends once no more than this share of the windows pass it.
  double break_rate = -1;  ///< The same, but reported apart.
  /// Below `leaf_rate`, this takes its place while there are negatives, and each stage tries for its share of
  /// it.
  double aimed_rate = 1;
  int extra_branches = 0;     ///< Haar only. Below 0 there is no limit.
  size_t least_branch = 500;  ///< The fewest positives with which a branch may begin.
  uint64_t seed = 1;
};

/// How hard the trainer searches for each split.
SearchEffort search_effort(const FeatureChoice& features);

/// How many negatives a stage takes if it has only so many positives.
size_t negatives_for(size_t positives, const Options& options);

/// Why a branch has no more stages.
enum class Stop { stage_limit, leaf_rate, break_rate, no_positives, no_negatives, no_progress };

/// How the samples for a stage were come by.
struct Gathered {
  size_t positives = 0;
  size_t consumed = 0;
  size_t negatives = 0;
  size_t negatives_wanted = 0;
  double acceptance = 1;  ///< The share of windows that pass the stages before.
};

/// Hears of training as it goes.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `parent` is the stage that the new one follows, or -1.
  virtual void begin_stage(int parent) = 0;
  virtual void mining(double windows) = 0;
  virtual void gathered(const Gathered& samples) = 0;
  /// `clusters` is 1 for the plain stage, and more for each stage of a trial branching.
  virtual void fitted(const FittedStage& stage, size_t clusters) = 0;
  /// The stages from `first` on are new.
  virtual void grew(const Cascade& cascade, size_t first) = 0;
  /// `stages` is the length of the branch.
  virtual void stopped(Stop reason, int stages) = 0;
};

/// Adds stages below the deepest ones of `cascade`, which may have none. None of them may be chained.
void train(Cascade& cascade, const Patches& positives, NegativeSource& negatives, const Options& options,
           Observer& observer);

/// The samples that would be gathered for a stage after the whole cascade.
Gathered measure(const Cascade& cascade, const Patches& positives, NegativeSource& negatives,
                 const Options& options);

}  // namespace haarrier::classic
