#pragma once
#include <vector>

#include "haarrier/cascade.h"

// Other ways to say the same cascade. All of these need a valid one.
namespace haarrier {

/// Calls `visit` with every node, in order. `stages` may be const or not.
template <typename Stages, typename Visit>
void for_each_node(Stages& stages, const Visit& visit) {
  for (auto& stage : stages) {
    for (auto& tree : stage.trees) {
      for (auto& node : tree.nodes) visit(node);
    }
  }
}

/// Whether every tree has one node. The cascade need not be valid.
bool has_only_stumps(const Cascade& cascade);

/// Chains each stage that begins with all of its parent's trees, and drops that repeat.
/// No stage may be chained yet. Returns whether any is now.
bool fold_chains(Cascade& cascade);

/// The reverse: each chained stage gets a copy of the trees that it builds on.
Cascade unfold_chains(Cascade cascade);

/// What runs when its extras are in use: the soft stages become one whose threshold is minus infinity, and
/// whose sum is measured from the last one's threshold.
Cascade with_soft_stages(Cascade cascade);

/// Keeps the features that some node uses, in their order.
void drop_unused_features(Cascade& cascade);

/// Numbers the leaves as the nodes name them, left before right. A stump's links become 0 and -1.
void order_leaves(Tree& tree);

}  // namespace haarrier
