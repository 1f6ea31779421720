#pragma once
#include <span>
#include <vector>

#include "haarrier/evaluate.h"

namespace haarrier {

struct Outcome {
  double score;
  bool is_right;
};

/// Judges one image's detections against its objects, best score first.
std::vector<Outcome> match(std::span<const Box> objects, std::vector<Detection> detections, double min_iou);

OperatingPoint operating_point(double min_score, int found, int false_alarms, int objects);

/// Fills in the curve, its area and its best point. Outcomes of equal score count together.
Evaluation summarise(std::vector<Outcome> outcomes, int images, int objects);

}  // namespace haarrier
