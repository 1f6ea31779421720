#pragma once
#include <span>

#include "detect/prepared.h"
#include "haarrier/train.h"
#include "samples/lazy_scene.h"

namespace haarrier {

/// What to expect of a model's scores before any are checked.
Scoring default_scoring(bool has_refiner);

struct Calibration {
  Scoring scoring;
  Evaluation evaluation;  ///< With that scoring.
};

/// Fits scores to how often detections in the scenes are right, and sets the threshold for the best F1.
Calibration calibrate(const PreparedCascade& prepared, std::span<const LazyScene> scenes,
                      std::optional<double> min_score, const Workers& workers);

/// The neighbour count with the best F1 in the scenes, when OpenCV's detector runs the cascade from
/// `min_size` up.
OpenCvArguments suit_opencv(const Detector& detector, std::span<const LazyScene> scenes, Size min_size,
                            const Workers& workers);

}  // namespace haarrier
