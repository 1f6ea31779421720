#include "report/summaries.h"

#include <fmt/core.h>

namespace haarrier {
namespace {

std::string describe(const OperatingPoint& point) {
  return fmt::format("precision {:.3f}, recall {:.3f}, F1 {:.3f} ({} found, {} false)", point.precision,
                     point.recall, point.f1, point.found, point.false_alarms);
}

std::string json_members(const OperatingPoint& point) {
  return fmt::format(
      R"("precision": {:.4f}, "recall": {:.4f}, "f1": {:.4f}, "found": {}, "false_alarms": {}, "min_score": {})",
      point.precision, point.recall, point.f1, point.found, point.false_alarms, point.min_score);
}

}  // namespace

std::string describe(const Evaluation& evaluation) {
  return fmt::format(
      "AP {:.4f} on {} objects in {} images\n  as it detects: {}\n  at best, with --min-score {}: {}\n",
      evaluation.ap, evaluation.objects, evaluation.images, describe(evaluation.kept),
      evaluation.best.min_score, describe(evaluation.best));
}

std::string to_json(const Evaluation& evaluation) {
  return fmt::format(R"({{"images": {}, "objects": {}, "ap": {:.4f}, {}, "best": {{{}}}}})"
                     "\n",
                     evaluation.images, evaluation.objects, evaluation.ap, json_members(evaluation.kept),
                     json_members(evaluation.best));
}

std::string describe(const Trained& trained) {
  const TrainSummary& summary = trained.summary;
  int trees = 0;
  for (const StageSummary& stage : summary.stages) trees += stage.trees;
  const Size window = trained.cascade.window;
  const Extras extras = trained.cascade.extras.value_or(Extras{});
  std::string text =
      fmt::format("Trained in {:.1f} s on {} objects, {} and turned by up to {:.0f} degrees", summary.seconds,
                  summary.objects, summary.mirrored ? "mirrored" : "not mirrored", summary.degrees);
  if (summary.generated_backgrounds > 0)
    text += fmt::format(", with {} generated backgrounds", summary.generated_backgrounds);
  text +=
      fmt::format(".\nModel: a {}x{} window, {} stages, {} trees of depth up to {}, {}, a threshold of {}.\n",
                  window.width, window.height, summary.stages.size(), trees, summary.depth,
                  extras.refiner ? "a refiner" : "no refiner", extras.scoring.min_score);
  text += fmt::format("It stopped because {}.\n", summary.stop_reason);
  if (summary.validation) text += "Held out: " + describe(*summary.validation);
  const OpenCvArguments& opencv = summary.opencv;
  text += fmt::format("In OpenCV: detectMultiScale(gray, scaleFactor=1.1, minNeighbors={}, minSize=({}, {}))",
                      opencv.min_neighbors, opencv.min_size.width, opencv.min_size.height);
  text += opencv.f1 ? fmt::format(" gives F1 {:.3f}\n", *opencv.f1) : "\n";
  if (extras.first_scale < 1)
    text += fmt::format("  Enlarge images {:.1f} times for it to see the smallest objects.\n",
                        1 / extras.first_scale);
  for (const std::string& advice : summary.advice) text += advice + '\n';
  return text;
}

}  // namespace haarrier
