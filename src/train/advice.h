#pragma once
#include "train/chain_trainer.h"

// A training's outcome in plain words.
namespace haarrier {

std::string explain(Stop stop);

std::vector<std::string> advise(const TrainSummary& summary, const Recipe& recipe, Stop stop, Effort effort);

}  // namespace haarrier
