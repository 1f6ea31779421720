#include "haarrier/evaluate.h"

#include <fmt/core.h>

#include "base/check_all.h"
#include "detect/scores.h"
#include "eval/matching.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

// `detect(item, options)` finds the boxes in one of `items`, each of which has its `boxes`.
template <typename Item, typename Detect>
Evaluation evaluate_items(const Cascade& cascade, std::span<const Item> items, const EvaluateOptions& options,
                          const Detect& detect) {
  options.validate();
  int objects = 0;
  for (const Item& item : items) objects += static_cast<int>(item.boxes.size());
  if (objects == 0)
    throw Error("", "there are no boxes to compare the detections with", "give annotated images");

  DetectOptions keep_all = options.detect;
  keep_all.min_score = 0;
  const Thresholds thresholds = thresholds_for(cascade, options.detect);
  std::vector<std::vector<Outcome>> all(items.size());
  std::vector<std::vector<Outcome>> kept(items.size());
  parallel_check_all(items.size(), options.detect.threads, [&](size_t i) {
    std::vector<Detection> found = detect(items[i], keep_all);
    all[i] = match(items[i].boxes, found, options.min_iou);
    std::erase_if(found, [&](const Detection& detection) { return !thresholds.keep(detection); });
    kept[i] = match(items[i].boxes, found, options.min_iou);
  });

  std::vector<Outcome> outcomes;
  int right = 0;
  int wrong = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    outcomes.insert(outcomes.end(), all[i].begin(), all[i].end());
    for (const Outcome& outcome : kept[i]) ++(outcome.is_right ? right : wrong);
  }
  Evaluation result = summarise(std::move(outcomes), static_cast<int>(items.size()), objects);
  result.kept = operating_point(thresholds.min_score, right, wrong, objects);
  return result;
}

}  // namespace

void EvaluateOptions::validate() const {
  detect.validate();
  if (!(min_iou > 0 && min_iou <= 1)) {
    throw Error("", fmt::format("the overlap is {}, but it must be above 0 and at most 1", min_iou),
                "try 0.5");
  }
}

Evaluation evaluate(const Detector& detector, const Dataset& dataset, const EvaluateOptions& options) {
  return evaluate_items(detector.cascade(), std::span(dataset.images), options,
                        [&](const AnnotatedImage& image, const DetectOptions& detect) {
                          return detector.detect(read_listed_gray(image, decoding_for(detect)), detect);
                        });
}

Evaluation evaluate(const Detector& detector, std::span<const Scene> scenes, const EvaluateOptions& options) {
  return evaluate_items(
      detector.cascade(), scenes, options,
      [&](const Scene& scene, const DetectOptions& detect) { return detector.detect(scene.image, detect); });
}

}  // namespace haarrier
