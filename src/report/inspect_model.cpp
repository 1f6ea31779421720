#include <fmt/format.h>

#include "haarrier/inspect.h"

namespace haarrier {
namespace {

int depth_of(const Tree& tree) {
  int depth = 0;
  for (std::vector<int> level = {0}; !level.empty(); ++depth) {
    std::vector<int> below;
    for (const int node : level) {
      for (const int link : {tree.nodes[node].left, tree.nodes[node].right}) {
        if (link > 0) below.push_back(link);
      }
    }
    level = std::move(below);
  }
  return depth;
}

// Compares each threshold with the lowest and highest sums that the leaves allow.
void check_thresholds(const Cascade& cascade, std::vector<Problem>& warnings) {
  constexpr double kSlack = 1e-5;  // The detector's own.
  std::vector<std::pair<double, double>> sums;
  for (const Stage& stage : cascade.stages) {
    auto [lowest, highest] = stage.chained && stage.parent >= 0 ? sums[stage.parent] : std::pair(0.0, 0.0);
    for (const Tree& tree : stage.trees) {
      lowest += std::ranges::min(tree.leaves);
      highest += std::ranges::max(tree.leaves);
    }
    if (highest < stage.threshold - kSlack) {
      warnings.push_back(
          {"",
           fmt::format("no window can pass stage {}: its threshold is {}, and its trees add up "
                       "to {:.4g} at most",
                       sums.size(), stage.threshold, highest),
           "the file was damaged or edited; get it again, or train again"});
    } else if (lowest >= stage.threshold - kSlack && !cascade.extras) {
      warnings.push_back({"", fmt::format("stage {} lets every window pass", sums.size()),
                          "its threshold is too low to matter; that does no harm, but costs time"});
    }
    sums.emplace_back(lowest, highest);
  }
}

std::vector<Problem> warnings_about(const Cascade& cascade, int trees) {
  constexpr int kFewTrees = 20;
  std::vector<Problem> warnings;
  check_thresholds(cascade, warnings);
  if (trees < kFewTrees && !cascade.extras) {
    warnings.push_back({"", "it has so few trees that it will raise many false alarms in real photos",
                        "train again with more backgrounds and more stages"});
  }
  if (cascade.kind == FeatureKind::hog)
    warnings.push_back({"", "OpenCV has not run HOG cascades since 3.0", "run it with haarrier"});
  if (cascade.branches()) {
    warnings.push_back({"", "OpenCV 4 makes a window pass every branch, and so finds less than was meant",
                        "run it with haarrier, where one branch is enough"});
  }
  return warnings;
}

}  // namespace

ModelSummary inspect(const Cascade& cascade) {
  cascade.validate();
  ModelSummary model{.kind = cascade.kind, .window = cascade.window, .smallest_object = cascade.window};
  for (const Stage& stage : cascade.stages) {
    model.trees += model.stage_trees.emplace_back(static_cast<int>(stage.trees.size()));
    for (const Tree& tree : stage.trees) model.depth = std::max(model.depth, depth_of(tree));
  }
  model.features = static_cast<int>(cascade.features.size());
  model.tilted_features = static_cast<int>(std::ranges::count(cascade.features, true, &Feature::tilted));
  model.branches = cascade.branches();
  if (const auto& extras = cascade.extras) {
    for (int* side : {&model.smallest_object.width, &model.smallest_object.height})
      *side = static_cast<int>(std::lrint(*side * extras->first_scale));
    model.has_refiner = extras->refiner.has_value();
    model.min_score = extras->scoring.min_score;
  }
  model.warnings = warnings_about(cascade, model.trees);
  return model;
}

}  // namespace haarrier
