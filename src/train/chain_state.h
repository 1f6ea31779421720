#pragma once
#include "haarrier/train.h"
#include "samples/patches.h"
#include "train/miner.h"

namespace haarrier {

/// All that a ChainTrainer carries from one stage to the next.
struct ChainState {
  Cascade cascade;
  std::vector<StageSummary> summaries;
  Random random{0};
  int depth = 1;
  Patches negatives{{}};  ///< Those that pass every stage come first.
  size_t live_negatives = 0;
  std::vector<Origin> false_alarms;  ///< Every one that was mined, the hardest last.
  double pass_rate = 1;              ///< Of background windows, through the stages so far.
  double nodes_per_window = 0;       ///< That scanning them takes.
  double other_work = 0;             ///< All but the present booster's.

  // The parts' own, as they were at the end of the last stage.
  double booster_work = 0;
  std::vector<Feature> shortlist;
  Miner::Position miner;
};

}  // namespace haarrier
