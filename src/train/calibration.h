#pragma once
#include <span>

#include "haarrier/evaluate.h"

namespace haarrier {

/// Fits scores to how often detections in the scenes are right, and picks the threshold with the best F1.
Scoring calibrate(Cascade cascade, std::span<const Scene> scenes, int threads);

}  // namespace haarrier
