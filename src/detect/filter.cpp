#include "detect/filter.h"

#include <cmath>

#include "detect/filter_node.h"
#include "detect/judge.h"

namespace haarrier {
namespace {

// Sums run from here upwards, which leaves room below for a limit that everything passes.
constexpr int kLowestSum = -32767;
constexpr int kSumRange = 65534;
// Each plane costs time to make, so shifts come in multiples of this.
constexpr int kShiftsPerPlane = 3;

struct LeafRange {
  double low;
  double high;
};

LeafRange range_of(const Tree& tree) {
  const auto [low, high] = std::minmax_element(tree.leaves.begin(), tree.leaves.end());
  return {*low, *high};
}

class Compiler {
 public:
  Compiler(const Cascade& cascade, const TileLayout& layout) : cascade_(cascade), layout_(layout) {
    for (const Stage& stage : cascade.stages) {
      for (const Tree& tree : stage.trees) {
        for (const Node& node : tree.nodes)
          largest_shift_ = std::max(largest_shift_, shift_needed(cascade, node));
      }
    }
  }

  Filter compile() && {
    const std::span stages(cascade_.stages);
    for (size_t first = 0, end = 1; first < stages.size(); first = end++) {
      while (end < stages.size() && stages[end].chained) ++end;
      add_chain(stages.subspan(first, end - first));
    }
    return std::move(filter_);
  }

 private:
  // Stages that share a sum share its scale. Leaves count from their tree's lowest, rounded up.
  void add_chain(std::span<const Stage> chain) {
    double range = 0;
    double trees = 0;
    for (const Stage& stage : chain) {
      for (const Tree& tree : stage.trees) range += range_of(tree).high - range_of(tree).low;
      trees += static_cast<double>(stage.trees.size());
    }
    scale_ = range > 0 ? std::max(kSumRange - 1 - trees, 0.0) / range : 0;

    double lowest = 0;
    double rounding = 0;
    for (const Stage& stage : chain) {
      const bool is_first = &stage == &chain.front();
      start_ = is_first ? kLowestSum : 0;
      stumps_.clear();
      tree_nodes_.clear();
      for (const Tree& tree : stage.trees) {
        tree.nodes.size() == 1 ? add_stump(tree) : add_tree(tree);
        const auto [low, high] = range_of(tree);
        lowest += low;
        rounding += 1e-9 * (std::abs(low) + std::abs(high));
      }
      const double needed = scale_ > 0 ? std::ceil((pass_mark(stage) - lowest - rounding) * scale_) : 0;
      emit({.start = static_cast<int16_t>(start_),
            .limit = static_cast<int16_t>(kLowestSum - 1 + std::clamp(needed, 0.0, kSumRange + 1.0)),
            .takes_sum = !is_first,
            .leaves_sum = &stage != &chain.back()});
    }
  }

  int points(const Tree& tree, double leaf) const {
    return static_cast<int>(std::ceil((leaf - range_of(tree).low) * scale_));
  }

  DraftNode draft(const Node& node) const {
    const int shift = shift_needed(cascade_, node);
    return draft_node(cascade_, node, std::min(round_up(shift, kShiftsPerPlane), largest_shift_));
  }

  void add_stump(const Tree& tree) {
    const Node& node = tree.nodes[0];
    DraftNode& stump = stumps_.emplace_back(draft(node));
    const int left = points(tree, tree.leaves[-(stump.flipped ? node.right : node.left)]);
    const int right = points(tree, tree.leaves[-(stump.flipped ? node.left : node.right)]);
    start_ += left;
    stump.node.gain = static_cast<int16_t>(right - left);
    if (right < left) stump.node.maybe_right = stump.node.surely_right;
  }

  // A tree too deep for the slots gives every window its best leaf.
  void add_tree(const Tree& tree) {
    const size_t first = tree_nodes_.size();
    if (add_subtree(tree, 0, 0)) {
      tree_nodes_.back().node.ends_tree = true;
    } else {
      tree_nodes_.resize(first);
      start_ += points(tree, range_of(tree).high);
    }
  }

  // The left subtree comes first and may use every slot above the one kept for the right.
  bool add_subtree(const Tree& tree, int index, int slot) {
    const int right_slot = std::max(slot, 1);
    if (right_slot + 1 >= kFilterSlots) return false;
    const Node& node = tree.nodes[index];
    DraftNode& added = tree_nodes_.emplace_back(draft(node));
    const int left = added.flipped ? node.right : node.left;
    const int right = added.flipped ? node.left : node.right;
    const auto branch = [&](int link, int to) {
      return FilterNode::Branch{static_cast<uint16_t>(link > 0 ? 0 : points(tree, tree.leaves[-link])),
                                static_cast<uint8_t>(to)};
    };
    added.node.slot = slot;
    added.node.left = branch(left, right_slot + 1);
    added.node.right = branch(right, right_slot);
    return (left <= 0 || add_subtree(tree, left, right_slot + 1)) &&
           (right <= 0 || add_subtree(tree, right, right_slot));
  }

  int offset_of(IntegralPlane plane) {
    auto found = std::find(filter_.planes.begin(), filter_.planes.end(), plane);
    if (found == filter_.planes.end()) found = filter_.planes.insert(found, plane);
    return (kWindowPlanes + static_cast<int>(found - filter_.planes.begin())) * layout_.table_size;
  }

  FilterNode place(const DraftNode& draft, int step) {
    FilterNode node = draft.node;
    const bool is_lbp = cascade_.kind == FeatureKind::lbp;
    const int plane = offset_of(is_lbp ? IntegralPlane{kUpright, 0} : draft.plane);
    for (size_t i = 0; i < draft.corners.size(); ++i) {
      node.corners[i] = plane + layout_.plane_offset(draft.corners[i].x, draft.corners[i].y, step);
    }
    if (is_lbp) {
      node.corners[4] -= plane;
      node.corners[5] = offset_of(draft.plane) - plane;
    }
    return node;
  }

  void emit(const FilterStage& header) {
    for (const int step : {1, 2}) {
      FilterStage& stage = filter_.stages_by_step[step - 1].emplace_back(header);
      stage.stumps.reserve(stumps_.size());
      for (int shape = 0; shape <= FilterNode::large_lbp; ++shape) {
        for (const DraftNode& stump : stumps_) {
          if (stump.node.shape == shape) stage.stumps.push_back(place(stump, step));
        }
      }
      stage.tree_nodes.reserve(tree_nodes_.size());
      for (const DraftNode& node : tree_nodes_) stage.tree_nodes.push_back(place(node, step));
    }
  }

  const Cascade& cascade_;
  const TileLayout& layout_;
  int largest_shift_ = 0;
  Filter filter_;
  // Of the stage in hand.
  double scale_ = 0;
  int start_ = 0;
  std::vector<DraftNode> stumps_;
  std::vector<DraftNode> tree_nodes_;
};

}  // namespace

Filter compile_filter(const Cascade& cascade, const TileLayout& layout) {
  return Compiler(cascade, layout).compile();
}

}  // namespace haarrier
