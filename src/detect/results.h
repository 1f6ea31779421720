#pragma once
#include <span>
#include <vector>

#include "detect/scanner.h"

namespace haarrier {

/// What a detection needs in order to be returned.
struct Thresholds {
  int min_neighbors;
  double min_score;

  bool keep(const Detection& detection) const {
    return detection.neighbors > min_neighbors && detection.score >= min_score;
  }
};

/// Settles what the options leave unset.
Thresholds thresholds_for(const Cascade& cascade, const DetectOptions& options);

/// Replaces `found` with the detections that `windows` amount to: grouped, scored, thresholded and clipped.
void make_detections(const Cascade& cascade, std::span<const Window> windows, Size image,
                     const DetectOptions& options, std::vector<Detection>& found);

}  // namespace haarrier
