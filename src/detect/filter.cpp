#include "detect/filter.h"

#include <cmath>
#include <numeric>

#include "detect/aligned_node.h"
#include "detect/flat_cascade.h"

namespace haarrier {
namespace {

// Sums run from here upwards, which leaves room below for a limit that everything passes.
constexpr int kLowestSum = -32767;
constexpr int kSumRange = 65534;

// By then groups are so sparse that they gain more from sliding together.
constexpr size_t kMostAlignedNodes = 100;

struct LeafRange {
  double low;
  double high;
};

LeafRange range_of(const Tree& tree) {
  const auto [low, high] = std::minmax_element(tree.leaves.begin(), tree.leaves.end());
  return {*low, *high};
}

std::vector<FilterNode> sorted_by_shape(std::span<const FilterNode> nodes) {
  std::array<size_t, static_cast<size_t>(Shape::large_lbp) + 2> starts{};
  for (const FilterNode& node : nodes) ++starts[static_cast<size_t>(node.shape) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<FilterNode> sorted(nodes.size());
  for (const FilterNode& node : nodes) sorted[starts[static_cast<size_t>(node.shape)]++] = node;
  return sorted;
}

class Compiler {
 public:
  Compiler(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout)
      : cascade_(cascade), layout_(layout), drafter_(cascade, forms) {}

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
    double rounded_up = 0;
    for (const Stage& stage : chain) {
      const bool is_first = &stage == &chain.front();
      start_ = is_first ? kLowestSum : 0;
      stumps_.clear();
      stumps_.reserve(stage.trees.size());
      tree_nodes_.clear();
      for (const Tree& tree : stage.trees) {
        add_tree(tree);
        const auto [low, high] = range_of(tree);
        if (knows_least_sum_) rounded_up += most_rounded_up(tree);
        lowest += low;
        rounding += 1e-9 * (std::abs(low) + std::abs(high));
      }
      const double needed = scale_ > 0 ? std::ceil((pass_mark(stage) - lowest - rounding) * scale_) : 0;
      const double ample =
          scale_ > 0 ? std::ceil((pass_mark(stage) - lowest + rounding) * scale_ + rounded_up) : INFINITY;
      const auto limit_below = [](double points) {
        return static_cast<int16_t>(kLowestSum - 1 + std::clamp(points, 0.0, kSumRange + 1.0));
      };
      emit({.start = static_cast<int16_t>(start_),
            .limit = limit_below(needed),
            .sure_limit = limit_below(knows_least_sum_ ? ample : INFINITY),
            .unit = scale_ > 0 ? 1 / scale_ : 0,
            .offset = scale_ > 0 ? lowest + rounding + (1 - kLowestSum) / scale_ : INFINITY,
            .takes_sum = !is_first,
            .leaves_sum = &stage != &chain.back(),
            .is_lbp = cascade_.kind == FeatureKind::lbp});
      knows_least_sum_ = false;  // It matters only in the first stage.
    }
  }

  int points(const Tree& tree, double leaf) const {
    return static_cast<int>(std::ceil((leaf - range_of(tree).low) * scale_));
  }

  double most_rounded_up(const Tree& tree) const {
    double most = 0;
    for (const float leaf : tree.leaves)
      most = std::max(most, points(tree, leaf) - (leaf - range_of(tree).low) * scale_);
    return most;
  }

  // A tree too large for the filter gives every window its best leaf.
  void add_tree(const Tree& tree) {
    const size_t first = tree_nodes_.size();
    // The kernel follows only the best way down a tree, which for LBP is the only one.
    if (tree.nodes.size() > 1 && cascade_.kind == FeatureKind::haar) knows_least_sum_ = false;
    if (tree.nodes.size() == 1) {
      add_subtree(tree, 0, 0, stumps_);
      start_ += static_cast<uint16_t>(stumps_.back().node.leaf);
    } else if (tree.nodes.size() > UINT16_MAX || !add_subtree(tree, 0, 0, tree_nodes_)) {
      tree_nodes_.resize(first);
      knows_least_sum_ = false;
      start_ += points(tree, range_of(tree).high);
    }
  }

  bool add_subtree(const Tree& tree, int index, int depth, std::vector<DraftNode>& out) const {
    if (depth == kDeepestFilterTree) return false;
    const Node& source = tree.nodes[index];
    const size_t at = out.size();
    out.push_back(drafter_.draft(source));
    const int left = source.left;
    const int right = source.right;
    for (const int link : {left, right}) {
      if (link > 0 && !add_subtree(tree, link, depth + 1, out)) return false;
    }

    using Role = FilterNode::Role;
    FilterNode& node = out[at].node;
    node.role = left > 0 ? (right > 0 ? Role::fork : Role::leaf_on_right)
                         : (right > 0 ? Role::leaf_on_left : Role::tip);
    if (node.role != Role::fork)
      node.leaf = static_cast<int16_t>(points(tree, tree.leaves[-(left > 0 ? right : left)]));
    if (node.role == Role::tip) {
      const int gain = points(tree, tree.leaves[-right]) - points(tree, tree.leaves[-left]);
      node.gain = static_cast<int16_t>(gain);
      if (gain < 0) std::swap(node.maybe_right, node.surely_right);
    }
    // Near the root some window nearly always comes, and one node costs less than a wrong guess.
    if (depth >= 2 && out.size() - at >= 2) node.skippable = static_cast<uint16_t>(out.size() - at);
    return true;
  }

  int offset_of(IntegralPlane plane) {
    auto found = std::find(filter_.planes.begin(), filter_.planes.end(), plane);
    if (found == filter_.planes.end()) found = filter_.planes.insert(found, plane);
    return (kWindowPlanes + static_cast<int>(found - filter_.planes.begin())) * layout_.table_size;
  }

  FilterNode place(const DraftNode& draft, int step) {
    FilterNode node = draft.node;
    const bool is_lbp = cascade_.kind == FeatureKind::lbp;
    // The fine plane comes first, so that the way to a coarse one is forwards.
    const int plane = offset_of(is_lbp ? IntegralPlane{kUpright, 0} : draft.plane);
    for (size_t i = 0; i < (is_lbp ? 5 : draft.corners.size()); ++i) {
      node.corners[i] = plane + layout_.plane_offset(draft.corners[i].x, draft.corners[i].y, step);
    }
    if (is_lbp) {
      node.corners[4] -= plane;
      node.corners[5] = offset_of(draft.plane) - plane;
    }
    return node;
  }

  void emit(const FilterStage& header) {
    const bool aligns = nodes_so_far_ < kMostAlignedNodes && tree_nodes_.empty() && !header.is_lbp &&
                        gains_from_aligned_nodes();
    nodes_so_far_ += stumps_.size() + tree_nodes_.size();
    for (const int step : {1, 2}) {
      FilterStage& stage = filter_.stages_by_step[step - 1].emplace_back(header);
      placed_.clear();
      placed_.reserve(stumps_.size());
      for (const DraftNode& stump : stumps_) placed_.push_back(place(stump, step));
      stage.stumps = sorted_by_shape(placed_);
      if (aligns) {
        for (size_t i = 0; i < placed_.size(); ++i) {
          if (const auto aligned =
                  to_aligned(placed_[i], stumps_[i], layout_, offset_of(stumps_[i].plane), step))
            placed_[i] = *aligned;
        }
        stage.aligned_stumps = sorted_by_shape(placed_);
      }
      stage.tree_nodes.reserve(tree_nodes_.size());
      for (const DraftNode& node : tree_nodes_) stage.tree_nodes.push_back(place(node, step));
    }
  }

  const Cascade& cascade_;
  const TileLayout& layout_;
  NodeDrafter drafter_;
  Filter filter_;
  size_t nodes_so_far_ = 0;
  bool knows_least_sum_ = true;
  // Of the stage in hand.
  double scale_ = 0;
  int start_ = 0;
  std::vector<DraftNode> stumps_;
  std::vector<DraftNode> tree_nodes_;
  std::vector<FilterNode> placed_;
};

}  // namespace

Filter compile_filter(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout) {
  return Compiler(cascade, forms, layout).compile();
}

}  // namespace haarrier
