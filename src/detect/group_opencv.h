#pragma once
#include <span>
#include <vector>

#include "haarrier/detector.h"

namespace haarrier {

/// OpenCV's groupRectangles. Each of `windows` is one box, whose `score` is its evidence; a cluster has the
/// total. Replaces `clusters` with those of more than `min_neighbors` boxes, unclipped.
void group_like_opencv(std::span<const Detection> windows, int min_neighbors, double tolerance,
                       std::vector<Detection>& clusters);

}  // namespace haarrier
