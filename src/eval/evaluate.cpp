#include "haarrier/evaluate.h"

#include <fmt/format.h>

#include "base/check_all.h"
#include "detect/scores.h"
#include "eval/matching.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

struct ImageResult {
  std::vector<ObjectResult> objects;
  std::vector<FalseAlarm> false_alarms;
  int kept_false_alarms = 0;
};

ImageResult judge_image(int image, std::span<const Box> objects, std::span<const Box> ignored,
                        std::vector<Detection> found, const Thresholds& thresholds, double min_iou) {
  ImageResult result;
  for (const Box& box : objects) result.objects.push_back({image, box});
  const std::vector<int> partners = pair_up(objects, found, min_iou, ignored);
  for (size_t i = 0; i < found.size(); ++i) {
    if (partners[i] >= 0) result.objects[partners[i]].detection = found[i];
    if (partners[i] != kNothing) continue;
    double overlap = 0;
    for (const Box& box : objects) overlap = std::max(overlap, iou(box, to_box(found[i].box)));
    result.false_alarms.push_back({image, found[i].box, found[i].score, overlap, thresholds.keep(found[i])});
  }
  // Paired afresh, as a threshold on neighbours may drop a detection that outranks a kept one.
  std::erase_if(found, [&](const Detection& detection) { return !thresholds.keep(detection); });
  for (const int partner : pair_up(objects, found, min_iou, ignored)) {
    if (partner >= 0) result.objects[partner].is_found = true;
    result.kept_false_alarms += partner == kNothing;
  }
  return result;
}

Evaluation gather(std::span<const ImageResult> images, double min_score) {
  std::vector<ObjectResult> objects;
  std::vector<FalseAlarm> false_alarms;
  int kept_false_alarms = 0;
  for (const ImageResult& image : images) {
    objects.insert(objects.end(), image.objects.begin(), image.objects.end());
    false_alarms.insert(false_alarms.end(), image.false_alarms.begin(), image.false_alarms.end());
    kept_false_alarms += image.kept_false_alarms;
  }
  std::vector<Outcome> outcomes;
  for (const ObjectResult& object : objects) {
    if (object.detection) outcomes.push_back({object.detection->score, true});
  }
  for (const FalseAlarm& alarm : false_alarms) outcomes.push_back({alarm.score, false});

  Evaluation result =
      summarise(std::move(outcomes), static_cast<int>(images.size()), static_cast<int>(objects.size()));
  const auto found = static_cast<int>(std::ranges::count(objects, true, &ObjectResult::is_found));
  result.kept = operating_point(min_score, found, kept_false_alarms, result.objects);
  result.object_results = std::move(objects);
  std::ranges::stable_sort(false_alarms, std::greater(), &FalseAlarm::score);
  const size_t worst = std::min(false_alarms.size(), Evaluation::kMostFalseAlarms);
  result.worst_false_alarms.assign(false_alarms.begin(), false_alarms.begin() + worst);
  return result;
}

// Each of `items` has its `boxes` and `ignored`, and `pixels_of` it is its image.
template <typename Item, typename PixelsOf>
std::vector<Evaluation> evaluate_items(std::span<const Detector> detectors, std::span<const Item> items,
                                       const EvaluateOptions& options, const PixelsOf& pixels_of) {
  options.validate();
  if (std::ranges::all_of(items, [](const Item& item) { return item.boxes.empty(); }))
    throw Error("", "there are no boxes to compare the detections with", "give annotated images");

  DetectOptions keep_all = options.detect;
  keep_all.min_score = 0;
  const auto thresholds = [&](size_t d) { return thresholds_for(detectors[d].cascade(), options.detect); };
  std::vector results(detectors.size(), std::vector<ImageResult>(items.size()));
  parallel_check_all(items.size(), options.detect.threads, [&](size_t i) {
    if (options.on_image) options.on_image();
    auto found = Detector::detect_each(detectors, pixels_of(items[i]), keep_all);
    for (size_t d = 0; d < detectors.size(); ++d) {
      results[d][i] = judge_image(static_cast<int>(i), items[i].boxes, items[i].ignored, std::move(found[d]),
                                  thresholds(d), options.min_iou);
    }
  });
  std::vector<Evaluation> evaluations;
  for (size_t d = 0; d < detectors.size(); ++d) {
    Evaluation& evaluation = evaluations.emplace_back(gather(results[d], thresholds(d).min_score));
    evaluation.min_iou = options.min_iou;
    for (const Item& item : items) evaluation.ignored += static_cast<int>(item.ignored.size());
  }
  return evaluations;
}

}  // namespace

void EvaluateOptions::validate() const {
  detect.validate();
  if (!(min_iou > 0 && min_iou <= 1)) {
    throw Error("", fmt::format("the overlap is {}, but it must be above 0 and at most 1", min_iou),
                "try 0.5");
  }
}

std::vector<Evaluation> evaluate_each(std::span<const Detector> detectors, const Dataset& dataset,
                                      const EvaluateOptions& options) {
  return evaluate_items(detectors, std::span(dataset.images), options, [&](const AnnotatedImage& image) {
    return read_listed_gray(image, decoding_for(options.detect));
  });
}

Evaluation evaluate(const Detector& detector, const Dataset& dataset, const EvaluateOptions& options) {
  return std::move(evaluate_each({&detector, 1}, dataset, options)[0]);
}

Evaluation evaluate(const Detector& detector, std::span<const Scene> scenes, const EvaluateOptions& options) {
  const auto pixels_of = [](const Scene& scene) { return GrayView(scene.image); };
  return std::move(evaluate_items({&detector, 1}, scenes, options, pixels_of)[0]);
}

}  // namespace haarrier
