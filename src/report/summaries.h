#pragma once
#include <string>

#include "haarrier/train.h"

// Summaries as people and programs read them, in whole lines.
namespace haarrier {

std::string describe(const Evaluation& evaluation);
std::string to_json(const Evaluation& evaluation);

/// What was chosen, why training stopped, how good the model is and what to try next.
std::string describe(const Trained& trained);

}  // namespace haarrier
