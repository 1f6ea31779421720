#include "model/rewrite.h"

#include <cmath>
#include <utility>

#include <algorithm>

namespace haarrier {
namespace {

// By the features' values: the old formats give each node a feature of its own.
bool same_tree(const Tree& a, const Tree& b, const std::vector<Feature>& features) {
  const auto same_node = [&](Node node, const Node& other) {
    if (features[node.feature] == features[other.feature]) node.feature = other.feature;
    return node == other;
  };
  return a.leaves == b.leaves && std::equal(a.nodes.begin(), a.nodes.end(), b.nodes.begin(), same_node);
}

}  // namespace

bool has_only_stumps(const Cascade& cascade) {
  return std::all_of(cascade.stages.begin(), cascade.stages.end(), [](const Stage& stage) {
    return std::all_of(stage.trees.begin(), stage.trees.end(),
                       [](const Tree& tree) { return tree.nodes.size() == 1; });
  });
}

bool fold_chains(Cascade& cascade) {
  const auto same = [&](const Tree& a, const Tree& b) { return same_tree(a, b, cascade.features); };
  bool folded = false;
  // Last first, so that each parent is still whole when its children are compared with it.
  for (auto stage = cascade.stages.rbegin(); stage != cascade.stages.rend(); ++stage) {
    if (stage->parent < 0 || stage->chained || cascade.stages[stage->parent].chained) continue;
    const std::vector<Tree>& start = cascade.stages[stage->parent].trees;
    std::vector<Tree>& trees = stage->trees;
    if (trees.size() < start.size() || !std::equal(start.begin(), start.end(), trees.begin(), same)) continue;
    trees.erase(trees.begin(), trees.begin() + std::ssize(start));
    folded = stage->chained = true;
  }
  return folded;
}

Cascade unfold_chains(Cascade cascade) {
  for (Stage& stage : cascade.stages) {
    if (!stage.chained) continue;
    const std::vector<Tree>& start = cascade.stages[stage.parent].trees;
    stage.trees.insert(stage.trees.begin(), start.begin(), start.end());
    stage.chained = false;
  }
  return cascade;
}

Cascade with_soft_stages(Cascade cascade) {
  if (!cascade.extras) return cascade;
  cascade.stages.resize(cascade.stages.size() - std::exchange(cascade.extras->ignored_stages, 0));
  drop_unused_features(cascade);
  if (cascade.extras->soft_stages == 0) return cascade;
  const size_t firm = cascade.stages.size() - std::exchange(cascade.extras->soft_stages, 0);
  Stage soft{.threshold = -INFINITY, .parent = static_cast<int>(firm) - 1, .chained = true};
  for (size_t i = firm; i < cascade.stages.size(); ++i) {
    if (!cascade.stages[i].chained) {
      soft.trees.clear();
      soft.chained = false;
    }
    soft.trees.insert(soft.trees.end(), cascade.stages[i].trees.begin(), cascade.stages[i].trees.end());
  }
  const float origin = std::clamp(cascade.stages.back().threshold, -1e30F, 1e30F);
  soft.trees.push_back({{Node{}}, {-origin, -origin}});
  cascade.stages.resize(firm);
  cascade.stages.push_back(std::move(soft));
  return cascade;
}

void drop_unused_features(Cascade& cascade) {
  std::vector<bool> used(cascade.features.size());
  for_each_node(cascade.stages, [&](const Node& node) { used[node.feature] = true; });
  std::vector<int> new_index(used.size());
  int kept = 0;
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    cascade.features[kept] = cascade.features[i];
    new_index[i] = kept++;
  }
  cascade.features.resize(kept);
  for_each_node(cascade.stages, [&](Node& node) { node.feature = new_index[node.feature]; });
}

void order_leaves(Tree& tree) {
  std::vector<float> leaves;
  for (Node& node : tree.nodes) {
    for (int* link : {&node.left, &node.right}) {
      if (*link > 0) continue;
      leaves.push_back(tree.leaves[-*link]);
      *link = 1 - static_cast<int>(leaves.size());
    }
  }
  tree.leaves = std::move(leaves);
}

}  // namespace haarrier
