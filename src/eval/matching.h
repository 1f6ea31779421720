#pragma once
#include <span>
#include <vector>

#include "haarrier/evaluate.h"

namespace haarrier {

struct Outcome {
  double score;
  bool is_right;
};

/// What a detection has found, if not an object.
inline constexpr int kNothing = -1;
inline constexpr int kIgnoredPlace = -2;

/// Sorts one image's detections, best score first, and gives the index of the object that each has found.
/// One that finds none is on an ignored place if a share `min_iou` of it lies within one of `ignored`.
std::vector<int> pair_up(std::span<const Box> objects, std::vector<Detection>& detections, double min_iou,
                         std::span<const Box> ignored);

/// The same as outcomes. Detections on ignored places have none.
std::vector<Outcome> match(std::span<const Box> objects, std::vector<Detection> detections, double min_iou,
                           std::span<const Box> ignored = {});

OperatingPoint operating_point(double min_score, int found, int false_alarms, int objects);

/// Fills in the curve, its area and its best point. Outcomes of equal score count together.
Evaluation summarise(std::vector<Outcome> outcomes, int images, int objects);

}  // namespace haarrier
