#include "io/helpers.h"

#include "model/feature_pool.h"
#include "model/rewrite.h"

namespace haarrier::io_test {
namespace {

Tree random_tree(Random& random, const CascadeRecipe& recipe) {
  Tree tree{std::vector<Node>(random.between(1, recipe.most_nodes)), {}};
  for (int i = 1; i < std::ssize(tree.nodes); ++i) {
    (random.chance(0.5) ? tree.nodes[i - 1].left : tree.nodes[i - 1].right) = i;
  }
  for (Node& node : tree.nodes) {
    if (recipe.kind == FeatureKind::lbp) {
      for (uint32_t& codes : node.left_codes) codes = random.next();
    } else {
      node.threshold = random.within(0.02);
    }
    for (int* link : {&node.left, &node.right}) {
      if (*link > 0) continue;
      *link = -static_cast<int>(tree.leaves.size());
      tree.leaves.push_back(random.chance(0.2) ? random.between(-1, 1) : random.within(1));
    }
  }
  return tree;
}

}  // namespace

Cascade storable_cascade(Random& random, const CascadeRecipe& recipe) {
  Cascade cascade{recipe.kind, {random.between(20, 26), random.between(20, 26)}};
  for (int i = 0, count = random.between(3, 5); i < count; ++i) {
    Stage stage{.threshold = static_cast<float>(random.uniform(-1, 0)), .parent = i - 1};
    if (recipe.branches && i >= 2) stage.parent = random.between(-1, i - 2);
    stage.chained = stage.parent >= 0 && random.chance(0.5);
    for (int trees = random.between(1, 4); trees > 0; --trees)
      stage.trees.push_back(random_tree(random, recipe));
    cascade.stages.push_back(stage);
  }
  int nodes = 0;
  for_each_node(cascade.stages, [&](Node& node) { node.feature = nodes++; });
  const FeaturePool pool(recipe.kind, cascade.window, HaarMode::all, random.between(2, 3));
  const int64_t share = pool.size() / nodes;
  for (int i = 0; i < nodes; ++i) cascade.features.push_back(pool.feature(i * share + random.below(share)));
  return cascade;
}

}  // namespace haarrier::io_test
