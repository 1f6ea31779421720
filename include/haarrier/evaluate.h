#pragma once
#include <span>
#include <vector>

#include "haarrier/dataset.h"
#include "haarrier/detector.h"
#include "haarrier/scene.h"

namespace haarrier {

struct EvaluateOptions {
  DetectOptions detect;  ///< Its thresholds decide `kept`; the curve ranks every box regardless.
  double min_iou = 0.5;  ///< How much a detection must overlap an object to count as finding it.

  /// Throws Error naming the field, its value and the allowed range.
  void validate() const;
};

/// The outcome of keeping the detections that score at least `min_score`.
struct OperatingPoint {
  double min_score = 0;
  int found = 0;
  int false_alarms = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

struct Evaluation {
  int images = 0;
  int objects = 0;
  double ap = 0;                      ///< The area under the interpolated curve, as in Pascal VOC 2010.
  OperatingPoint kept;                ///< What detection returns with the same options.
  OperatingPoint best;                ///< The point of the curve with the highest F1.
  std::vector<OperatingPoint> curve;  ///< One for each distinct score, from the highest.
};

/// Best score first, each detection takes the free object that it overlaps most; any other is a false alarm.
/// Throws Error if there are no objects. A data set's images are read one at a time.
Evaluation evaluate(const Detector& detector, const Dataset& dataset, const EvaluateOptions& options = {});
Evaluation evaluate(const Detector& detector, std::span<const Scene> scenes,
                    const EvaluateOptions& options = {});

}  // namespace haarrier
