#pragma once
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "haarrier/dataset.h"
#include "haarrier/detector.h"
#include "haarrier/scene.h"

namespace haarrier {

struct EvaluateOptions {
  DetectOptions detect;  ///< Its thresholds decide `kept`; the curve ranks every box regardless.
  double min_iou = 0.5;  ///< How much a detection must overlap an object to count as finding it.
  /// Called before each image, on the thread that takes it. To abandon the work, throw anything but Error.
  std::function<void()> on_image;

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

/// What became of one annotated object.
struct ObjectResult {
  int image = 0;  ///< Its index among the images or scenes.
  Box box;
  std::optional<Detection> detection;  ///< The one that found it, whether or not that is kept.
  bool is_found = false;               ///< By a detection that is kept.
};

struct FalseAlarm {
  int image = 0;
  Rect box;
  double score = 0;
  double overlap = 0;  ///< Its highest IoU with an object: above 0 for a duplicate or a badly placed box.
  bool is_kept = false;
};

struct Evaluation {
  static constexpr size_t kMostFalseAlarms = 1000;

  int images = 0;
  int objects = 0;
  double ap = 0;                      ///< The area under the interpolated curve, as in Pascal VOC 2010.
  OperatingPoint kept;                ///< What detection returns with the same options.
  OperatingPoint best;                ///< The point of the curve with the highest F1.
  std::vector<OperatingPoint> curve;  ///< One for each distinct score, from the highest.
  double min_iou = 0.5;
  int ignored = 0;                             ///< The number of ignored boxes.
  std::vector<ObjectResult> object_results;    ///< In the images' order.
  std::vector<FalseAlarm> worst_false_alarms;  ///< Up to kMostFalseAlarms, from the highest score.
};

/// Best score first, each detection takes the free object that it overlaps most. Any other is a false alarm,
/// unless a share `min_iou` of it lies within an ignored box: then it counts neither way.
/// Throws Error if there are no objects. A data set's images are read one at a time.
Evaluation evaluate(const Detector& detector, const Dataset& dataset, const EvaluateOptions& options = {});
Evaluation evaluate(const Detector& detector, std::span<const Scene> scenes,
                    const EvaluateOptions& options = {});

/// The same for several detectors, which share the reading of each image.
std::vector<Evaluation> evaluate_each(std::span<const Detector> detectors, const Dataset& dataset,
                                      const EvaluateOptions& options = {});

}  // namespace haarrier
