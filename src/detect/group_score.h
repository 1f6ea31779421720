#pragma once
#include <span>
#include <vector>

#include "haarrier/detector.h"

namespace haarrier {

/// Merges windows around the peaks of their evidence, which each holds as its `score`. Replaces `merged`
/// with the results, strongest first, each with the total evidence of its windows.
void group_by_score(std::span<const Detection> windows, std::vector<Detection>& merged);

}  // namespace haarrier
