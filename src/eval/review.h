#pragma once
#include <optional>
#include <vector>

#include "haarrier/evaluate.h"

namespace haarrier {

/// An annotated box that the model does not take for an object.
struct Suspect {
  int image = 0;
  Box box;
  double score = 0;                ///< The highest of the detections that match it.
  std::optional<Detection> rival;  ///< A kept detection without a box, which may be where this one belongs.
  double opinion = 0;  ///< The refiner's, if there is one: the log-odds that the box frames an object.
};

/// What a finished model makes of the data that it was trained on.
struct Review {
  size_t images = 0;  ///< That were looked at.
  size_t boxes = 0;
  GrayImage mean_object;                      ///< Empty without boxes.
  std::vector<Suspect> suspects;              ///< The most doubtful first.
  std::vector<FalseAlarm> hardest_negatives;  ///< Away from any box; one an image, from the highest score.
};

struct ReviewOptions {
  /// The work allowed, as pixels scanned. Beyond it, images are chosen by lot, those with boxes first.
  double budget = 3e8;
  int threads = 0;
};

/// Passes over images that cannot be read.
Review review(const Detector& detector, const Dataset& data, const ReviewOptions& options = {});

}  // namespace haarrier
