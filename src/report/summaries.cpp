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
  std::string text = fmt::format(
      "Trained in {:.1f} s on {} objects, {}: a {}x{} window, {} stages, {} trees of depth {}.\nIt stopped "
      "because {}.\n",
      summary.seconds, summary.objects, summary.mirrored ? "also mirrored" : "never mirrored",
      trained.cascade.window.width, trained.cascade.window.height, summary.stages.size(), trees,
      summary.depth, summary.stop_reason);
  if (summary.validation) text += "Held out: " + describe(*summary.validation);
  for (const std::string& advice : summary.advice) text += advice + '\n';
  return text;
}

}  // namespace haarrier
