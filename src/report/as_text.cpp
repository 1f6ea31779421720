#include <fmt/format.h>

#include "haarrier/report.h"
#include "io/text.h"
#include "report/facts.h"

namespace haarrier {
namespace {

std::string describe(const OperatingPoint& point) {
  return fmt::format("precision {:.3f}, recall {:.3f}, F1 {:.3f} ({} found, {} false)", point.precision,
                     point.recall, point.f1, point.found, point.false_alarms);
}

std::string describe(std::span<const Fact> facts) {
  std::string text;
  for (const Fact& fact : facts) text += fmt::format("{:<16} {}\n", fact.name, fact.value);
  return text;
}

std::string describe(const Table& table) {
  std::vector<size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", printable(row[0]), widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string describe(std::span<const Problem> problems, std::string_view noun, size_t most) {
  if (problems.empty()) return "";
  std::string text = fmt::format("\n{}:\n", counted(problems.size(), noun));
  for (const ProblemGroup& group : group_problems(problems, most)) {
    for (const std::string& line : group.lines) text += fmt::format("  {}\n", printable(line));
    text += fmt::format("    fix: {}\n", printable(group.fix));
  }
  return text;
}

std::string describe(std::span<const Problem> problems, std::span<const Problem> warnings) {
  if (problems.empty() && warnings.empty()) return "\nNo problems found.\n";
  return describe(problems, "problem", 20) + describe(warnings, "warning", 8);
}

}  // namespace

std::string describe(const ModelSummary& model) {
  return describe(facts_of(model)) + describe({}, model.warnings);
}

std::string describe(const DataSummary& data) {
  std::string text = describe(facts_of(data));
  if (const Table labels = label_table(data); !labels.empty()) text += '\n' + describe(labels);
  if (!data.notes.empty()) text += '\n';
  for (const std::string& note : data.notes) text += fmt::format("Note: {}\n", printable(note));
  return text + describe(data.problems, data.warnings);
}

std::string describe(const Evaluation& evaluation) {
  return fmt::format("AP {:.4f} on {} in {}\n  as it detects: {}\n  at best, with --min-score {}: {}\n",
                     evaluation.ap, counted(evaluation.objects, "object"),
                     counted(evaluation.images, "image"), describe(evaluation.kept),
                     evaluation.best.min_score, describe(evaluation.best));
}

std::string describe(std::span<const NamedEvaluation> models) {
  if (models.empty()) return "";
  const Evaluation& first = models[0].evaluation;
  return fmt::format("On {} in {}:\n", counted(first.objects, "object"), counted(first.images, "image")) +
         describe(comparison_table(models));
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
  text += "In OpenCV: " + opencv_call(opencv);
  text += opencv.f1 ? fmt::format(" gives F1 {:.3f}\n", *opencv.f1) : "\n";
  if (extras.first_scale < 1)
    text += fmt::format("  Enlarge images {:.1f} times for it to see the smallest objects.\n",
                        1 / extras.first_scale);
  for (const std::string& advice : summary.advice) text += advice + '\n';
  return text;
}

}  // namespace haarrier
