#include "model/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "model/extras_fault.h"

namespace haarrier {
namespace {

using Cause = std::optional<std::string>;

constexpr int kLongestWindowSide = 1'000'000;
constexpr size_t kMostStages = 10'000;
constexpr size_t kMostTrees = 500'000;
constexpr int kHogComponents = 36;

Cause check_feature(const Feature& feature, FeatureKind kind, Size window) {
  if (kind != FeatureKind::haar) {
    const bool only_a_cell = feature.parts[1] == WeightedRect{} && feature.parts[2] == WeightedRect{};
    if (!only_a_cell || feature.tilted) return "only Haar features have several rectangles or a tilt";
  }
  if (kind == FeatureKind::hog && (feature.component < 0 || feature.component >= kHogComponents)) {
    return fmt::format("its component is {}, not from 0 to {}", feature.component, kHogComponents - 1);
  }
  for (const auto& [rect, weight] : feature.parts) {
    if (!std::isfinite(weight)) return "a weight is not a finite number";
    if (rect.width < 0 || rect.height < 0) return "a rectangle has a negative size";
    if (rect.x < (feature.tilted ? rect.height : 0) || rect.y < 0) {
      return "a rectangle reaches left of the window or above it";
    }
  }
  if (const Size needed = reach(feature, kind);
      needed.width > window.width || needed.height > window.height) {
    return fmt::format("it needs a window of {}x{}, but the window is {}x{}", needed.width, needed.height,
                       window.width, window.height);
  }
  return std::nullopt;
}

/// The links are known to be in range.
Cause check_shape(const Tree& tree) {
  std::vector<bool> seen(tree.nodes.size());
  std::vector<int> reached = {0};
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const int link : {tree.nodes[reached[i]].left, tree.nodes[reached[i]].right}) {
      if (link <= 0) continue;
      if (seen[link]) return fmt::format("its links form a cycle or join again at node {}", link);
      seen[link] = true;
      reached.push_back(link);
    }
  }
  if (reached.size() < tree.nodes.size()) return "some of its nodes cannot be reached from the root";
  return std::nullopt;
}

Cause check_tree(const Tree& tree, int64_t feature_count) {
  const int count = static_cast<int>(tree.nodes.size());
  if (count == 0) return "it has no nodes";
  if (tree.leaves.size() != tree.nodes.size() + 1) {
    return fmt::format("it needs {} leaves, one more than its nodes, but has {}", count + 1,
                       tree.leaves.size());
  }
  for (const float leaf : tree.leaves) {
    if (!std::isfinite(leaf)) return "a leaf is not a finite number";
  }
  for (const Node& node : tree.nodes) {
    if (node.feature < 0 || node.feature >= feature_count) {
      return fmt::format("it uses feature {}, but there are {} features", node.feature, feature_count);
    }
    if (std::isnan(node.threshold)) return "a threshold is not a number";
    for (const int link : {node.left, node.right}) {
      if (link >= count || link < -count) return fmt::format("the link {} leads to no node or leaf", link);
    }
  }
  return count > 1 ? check_shape(tree) : std::nullopt;
}

Cause check_whole(const Cascade& cascade) {
  const auto [width, height] = cascade.window;
  if (std::min(width, height) < 1 || std::max(width, height) > kLongestWindowSide) {
    return fmt::format("the window is {}x{}, but each side must be from 1 to {}", width, height,
                       kLongestWindowSide);
  }
  if (cascade.stages.empty()) return "the cascade has no stages";
  size_t trees = 0;
  for (const Stage& stage : cascade.stages) trees += stage.trees.size();
  if (cascade.stages.size() > kMostStages || trees > kMostTrees) {
    return fmt::format("it has {} stages and {} trees, and the limits are {} and {}", cascade.stages.size(),
                       trees, kMostStages, kMostTrees);
  }
  if (!cascade.extras) return std::nullopt;
  return find_fault(*cascade.extras, cascade.window,
                    cascade.branches() ? 0 : static_cast<int>(cascade.stages.size()) - 1);
}

}  // namespace

std::string Fault::describe() const {
  if (feature >= 0) return fmt::format("feature {}: {}", feature, cause);
  if (tree >= 0) return fmt::format("stage {}, tree {}: {}", stage, tree, cause);
  return stage >= 0 ? fmt::format("stage {}: {}", stage, cause) : cause;
}

std::optional<Fault> find_fault(const Stage& stage, int index, int64_t feature_count) {
  if (std::isnan(stage.threshold)) return Fault{"its threshold is not a number", index};
  if (stage.trees.empty() && !stage.chained) return Fault{"it has no trees", index};
  for (int i = 0; i < std::ssize(stage.trees); ++i) {
    if (const Cause cause = check_tree(stage.trees[i], feature_count)) return Fault{*cause, index, i};
  }
  return std::nullopt;
}

std::optional<Fault> find_fault(const Cascade& cascade) {
  if (const Cause cause = check_whole(cascade)) return Fault{*cause};
  for (int i = 0; i < std::ssize(cascade.stages); ++i) {
    const Stage& stage = cascade.stages[i];
    if (stage.parent < -1 || stage.parent >= i) {
      return Fault{fmt::format("its parent is {}, not an earlier stage or -1", stage.parent), i};
    }
    if (stage.chained && stage.parent < 0) return Fault{"it is chained, but has no parent", i};
    if (auto fault = find_fault(stage, i, std::ssize(cascade.features))) return fault;
  }
  for (int i = 0; i < std::ssize(cascade.features); ++i) {
    if (const Cause cause = check_feature(cascade.features[i], cascade.kind, cascade.window)) {
      return Fault{.cause = *cause, .feature = i};
    }
  }
  return std::nullopt;
}

Size reach(const Feature& feature, FeatureKind kind) {
  const int64_t cells = kind == FeatureKind::lbp ? 3 : kind == FeatureKind::hog ? 2 : 1;
  int64_t right = 0;
  int64_t bottom = 0;
  for (const auto& [rect, weight] : feature.parts) {
    // Even an empty rectangle must start inside the window.
    right = std::max(right, rect.x + std::max<int64_t>(cells * rect.width, 1));
    bottom = std::max(bottom,
                      rect.y + std::max<int64_t>(cells * rect.height + (feature.tilted ? rect.width : 0), 1));
  }
  return {static_cast<int>(std::min<int64_t>(right, INT_MAX)),
          static_cast<int>(std::min<int64_t>(bottom, INT_MAX))};
}

}  // namespace haarrier
