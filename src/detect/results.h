#pragma once
#include <span>
#include <vector>

#include "detect/scanner.h"

namespace haarrier {

/// Replaces `found` with the detections that `windows` amount to: grouped, scored, thresholded and clipped.
void make_detections(const Cascade& cascade, std::span<const Window> windows, Size image,
                     const DetectOptions& options, std::vector<Detection>& found);

}  // namespace haarrier
