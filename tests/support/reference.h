#pragma once
#include <vector>

#include "haarrier/detector.h"

// detectMultiScale written out plainly, sharing no code with the product. Tests hold it against OpenCV
// itself, and hold the product against it where OpenCV is not at hand or cannot run the cascade.
namespace haarrier::reference {

GrayImage resize(GrayView image, Size size);

/// Scores are left at 0.
std::vector<Detection> group(const std::vector<Detection>& windows, int min_neighbors, double tolerance);
std::vector<Detection> detect(const Cascade& cascade, GrayView image, const DetectOptions& options);

/// For comparing with the above.
std::vector<Detection> without_scores(std::vector<Detection> detections);

}  // namespace haarrier::reference
