#include "report/facts.h"

#include <fmt/format.h>

#include "io/text.h"

namespace haarrier {
namespace {

using std::to_string;

std::string sizes_text(const Spread& width, const Spread& height) {
  const std::string usual = fmt::format("{:.0f}x{:.0f}", width.median, height.median);
  if (width.least == width.most && height.least == height.most) return "all " + usual;
  return fmt::format("typically {}; {:.0f} to {:.0f} wide, {:.0f} to {:.0f} high", usual, width.least,
                     width.most, height.least, height.most);
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, is_space, ' ');
  return text;
}

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string_view features_name(FeatureKind kind) {
  return kind == FeatureKind::haar ? "Haar" : kind == FeatureKind::lbp ? "LBP" : "HOG";
}

std::string opencv_call(const OpenCvArguments& arguments) {
  return fmt::format("detectMultiScale(gray, scaleFactor=1.1, minNeighbors={}, minSize=({}, {}))",
                     arguments.min_neighbors, arguments.min_size.width, arguments.min_size.height);
}

std::vector<Fact> facts_of(const ModelSummary& model) {
  const std::string tilted =
      model.tilted_features > 0 ? fmt::format(", {} of them tilted", model.tilted_features) : "";
  return {
      {"Window", size_text(model.window)},
      {"Smallest object", size_text(model.smallest_object)},
      {"Stages", to_string(model.stage_trees.size()) + (model.branches ? ", which branch" : "")},
      {"Trees", model.depth > 1 ? fmt::format("{}, of depth up to {}", model.trees, model.depth)
                                : counted(model.trees, "stump")},
      {"Features", fmt::format("{} {}{}", model.features, features_name(model.kind), tilted)},
      {"Refiner", model.has_refiner ? "yes" : "no"},
      {"Threshold", model.min_score ? fmt::format("{}", *model.min_score) : "none: --min-neighbors decides"},
  };
}

std::vector<Fact> facts_of(const DataSummary& data) {
  const auto with = [](size_t count, size_t others, std::string_view which) {
    return others > 0 ? fmt::format("{}, plus {} {}", count, others, which) : to_string(count);
  };
  std::vector<Fact> facts;
  if (!data.format.empty()) facts.push_back({"Format", data.format});
  facts.push_back({"Images", with(data.images, data.unannotated, "not annotated")});
  if (data.empty_images > 0) facts.push_back({"Without a box", counted(data.empty_images, "image")});
  if (data.images > 0) facts.push_back({"Image size", sizes_text(data.image_width, data.image_height)});
  facts.push_back({"Boxes", with(data.boxes, data.ignored, "ignored")});
  if (data.boxes == 0) return facts;
  facts.push_back({"Box size", sizes_text(data.box_width, data.box_height)});
  const Spread& shape = data.box_shape;
  facts.push_back({"Width / height", shape.least == shape.most
                                         ? fmt::format("all {:.2f}", shape.median)
                                         : fmt::format("typically {:.2f}; {:.2f} to {:.2f}", shape.median,
                                                       shape.least, shape.most)});
  return facts;
}

Table label_table(const DataSummary& data) {
  constexpr size_t kMost = 100;
  if (std::ranges::all_of(data.labels, &std::string::empty, &LabelCount::label)) return {};
  Table table = {{"Label", "Boxes", "Ignored", "Images"}};
  for (const LabelCount& count : std::span(data.labels).first(std::min(data.labels.size(), kMost))) {
    table.push_back({count.label.empty() ? "(none)" : count.label, to_string(count.boxes),
                     to_string(count.ignored), to_string(count.images)});
  }
  if (data.labels.size() > kMost)
    table.push_back({fmt::format("and {} more", data.labels.size() - kMost), "", "", ""});
  return table;
}

Table comparison_table(std::span<const NamedEvaluation> models) {
  Table table = {{"Model", "AP", "Precision", "Recall", "F1", "Found", "False", "Best F1"}};
  const auto share = [](double value) { return fmt::format("{:.3f}", value); };
  for (const auto& [name, evaluation] : models) {
    const OperatingPoint& kept = evaluation.kept;
    table.push_back({name, fmt::format("{:.4f}", evaluation.ap), share(kept.precision), share(kept.recall),
                     share(kept.f1), to_string(kept.found), to_string(kept.false_alarms),
                     share(evaluation.best.f1)});
  }
  return table;
}

std::vector<ProblemGroup> group_problems(std::span<const Problem> problems, size_t most) {
  std::vector<ProblemGroup> groups;
  std::vector<size_t> sizes;
  size_t others = 0;
  for (const Problem& problem : problems) {
    const size_t group = std::ranges::find(groups, problem.fix, &ProblemGroup::fix) - groups.begin();
    if (group == most) {
      ++others;
      continue;
    }
    if (group == groups.size()) {
      groups.push_back({{}, problem.fix});
      sizes.push_back(0);
    }
    if (++sizes[group] <= most)
      groups[group].lines.push_back(problem.where + (problem.where.empty() ? "" : ": ") + problem.cause);
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    if (sizes[i] > most) groups[i].lines.push_back(fmt::format("and {} more like these", sizes[i] - most));
  }
  if (others > 0)
    groups.push_back({{fmt::format("and {} more", others)}, "inspect --format json lists them all"});
  return groups;
}

}  // namespace haarrier
