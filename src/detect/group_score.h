#pragma once
#include <span>
#include <vector>

#include "haarrier/detector.h"

namespace haarrier {

/// Merges windows around the peaks of their evidence, which each holds as its `score`. Replaces `peaks` with
/// the results, each with the total evidence of its windows. One object may still have several.
void merge_windows(std::span<const Detection> windows, std::vector<Detection>& peaks);

/// Sorts by falling score, and drops each that overlaps or nests with a better one, after calling
/// `absorb(better, dropped)` if that is given.
void keep_distinct(std::vector<Detection>& found, void (*absorb)(Detection&, const Detection&) = nullptr);

}  // namespace haarrier
