#include "detect/filter.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "detect/aligned_node.h"
#include "detect/flat_cascade.h"
#include "detect/panel.h"

namespace haarrier {
namespace {

// Sums run from here upwards, which leaves room below for a limit that everything passes.
constexpr int kLowestSum = -32767;
constexpr int kSumRange = 65534;

// By then groups are so sparse that they gain more from sliding together.
constexpr size_t kMostAlignedNodes = 100;
// By then a panel is quicker than a group even for one window.
constexpr size_t kMostNodesBeforePanels = 600;

struct LeafRange {
  double low;
  double high;
};

LeafRange range_of(const Tree& tree) {
  const auto [low, high] = std::minmax_element(tree.leaves.begin(), tree.leaves.end());
  return {*low, *high};
}

Stumps sorted_by_shape(std::span<const FilterNode> nodes) {
  Stumps sorted{std::vector<FilterNode>(nodes.size())};
  decltype(sorted.ends) counts{};
  for (const FilterNode& node : nodes) ++counts[static_cast<size_t>(node.shape)];
  std::exclusive_scan(counts.begin(), counts.end(), sorted.ends.begin(), 0U);
  for (const FilterNode& node : nodes) sorted.nodes[sorted.ends[static_cast<size_t>(node.shape)]++] = node;
  return sorted;
}

// Loads bound every shape.
double cycles_of(const FilterNode& node) {
  if (node.shape == Shape::slices) return 3 + 4 * (node.corners[1] - node.corners[0]);
  return node.shape >= Shape::small_lbp ? 20 : node.shape == Shape::any_haar ? 10 : 7;
}

class Compiler {
 public:
  Compiler(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout, bool tilted)
      : cascade_(cascade),
        layout_(layout),
        drafter_(cascade, forms, !cascade.branches() && fits_a_panel(cascade.window, tilted)) {}

  Filter compile() && {
    std::span stages(cascade_.stages);
    if (stages.size() > 1 && stages.back().threshold == -INFINITY && !cascade_.branches())
      stages = stages.first(stages.size() - 1);
    for (size_t i = 0; i < stages.size(); ++i)
      add_stage(stages[i], i + 1 < stages.size() && stages[i + 1].chained);
    return std::move(filter_);
  }

 private:
  // Sums are in points, `scale_` to the unit, above `lowest_`. Leaves count from their tree's lowest, rounded
  // up.
  void add_stage(const Stage& stage, bool leaves_sum) {
    const uint16_t carry_gain = choose_scale(stage);
    start_ = kLowestSum + (carry_gain != 0);  // The carried sum is rounded down.
    stumps_.clear();
    stumps_.reserve(stage.trees.size());
    tree_nodes_.clear();
    double rounded_up = 0;
    for (const Tree& tree : stage.trees) {
      add_tree(tree);
      const auto [low, high] = range_of(tree);
      if (knows_least_sum_) rounded_up += most_rounded_up(tree);
      lowest_ += low;
      rounding_ += 1e-9 * (std::abs(low) + std::abs(high));
    }
    // The most points that still fail, if `points` pass.
    const auto short_of = [](double points) {
      return std::clamp(std::ceil(points), 0.0, kSumRange + 1.0) - 1;
    };
    const double failing = short_of(scale_ > 0 ? (pass_mark(stage) - lowest_ - rounding_) * scale_ : 0);
    const double doubtful = short_of(scale_ > 0 && knows_least_sum_
                                         ? (pass_mark(stage) - lowest_ + rounding_) * scale_ + rounded_up
                                         : INFINITY);
    emit({.start = static_cast<int16_t>(start_),
          .limit = static_cast<int16_t>(kLowestSum + failing),
          .sure_limit = static_cast<int16_t>(kLowestSum + doubtful),
          .carry_gain = carry_gain,
          .leaves_sum = leaves_sum,
          .is_lbp = cascade_.kind == FeatureKind::lbp});
    knows_least_sum_ = false;  // It matters only in the first stage.
    if (scale_ > 0) lowest_ += failing / scale_;
    carried_range_ = scale_ > 0 ? (kSumRange - failing) / scale_ : INFINITY;
  }

  // The finest that leaves room for what may be carried, and for every rounding. A scale of 0 passes all.
  // Returns the gain for a carried sum.
  uint16_t choose_scale(const Stage& stage) {
    if (!stage.chained) lowest_ = rounding_ = carried_range_ = 0;
    double range = carried_range_;
    for (const Tree& tree : stage.trees) range += range_of(tree).high - range_of(tree).low;
    const double room = std::max(kSumRange - 4.0 - static_cast<double>(stage.trees.size()), 0.0);
    const double before = std::exchange(scale_, range > 0 ? room / range : 0);
    if (!stage.chained || scale_ == 0) return 0;
    scale_ = std::min(scale_, before * (UINT16_MAX - 1) / 65536);
    return static_cast<uint16_t>(std::ceil(scale_ / before * 65536));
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

  // A stage whose nodes have the offsets that `place(draft, stage)` gives.
  template <typename Place>
  FilterStage placed(FilterStage stage, const Place& place) {
    placed_.clear();
    for (const DraftNode& stump : stumps_) placed_.push_back(place(stump, stage));
    stage.stumps = sorted_by_shape(placed_);
    stage.tree_nodes.reserve(tree_nodes_.size());
    for (const DraftNode& node : tree_nodes_) stage.tree_nodes.push_back(place(node, stage));
    for (const FilterNode& node : stage.stumps.nodes) stage.cycles += cycles_of(node);
    for (const FilterNode& node : stage.tree_nodes) stage.cycles += cycles_of(node) + 3;
    return stage;
  }

  void emit(const FilterStage& header) {
    const size_t nodes_before =
        std::exchange(nodes_so_far_, nodes_so_far_ + stumps_.size() + tree_nodes_.size());
    if (drafter_.suits_panels()) {
      filter_.panel_stages.push_back(placed(header, [&](const DraftNode& draft, FilterStage& stage) {
        return drafter_.place_in_panel(draft, stage.slices);
      }));
      if (nodes_before >= kMostNodesBeforePanels) return;
    }
    const bool aligns = nodes_before < kMostAlignedNodes && tree_nodes_.empty() && !header.is_lbp &&
                        gains_from_aligned_nodes();
    for (const int step : {1, 2}) {
      FilterStage& stage = filter_.stages_by_step[step - 1].emplace_back(
          placed(header, [&](const DraftNode& draft, FilterStage&) { return place(draft, step); }));
      if (!aligns) continue;
      for (size_t i = 0; i < placed_.size(); ++i) {
        if (const auto aligned =
                to_aligned(placed_[i], stumps_[i], layout_, offset_of(stumps_[i].plane), step))
          placed_[i] = *aligned;
      }
      stage.aligned_stumps = sorted_by_shape(placed_);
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
  double lowest_ = 0;
  double rounding_ = 0;  // What the Judge's own sum may be out by.
  double carried_range_ = 0;
  int start_ = 0;
  std::vector<DraftNode> stumps_;
  std::vector<DraftNode> tree_nodes_;
  std::vector<FilterNode> placed_;
};

}  // namespace

Filter compile_filter(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout,
                      bool tilted) {
  return Compiler(cascade, forms, layout, tilted).compile();
}

}  // namespace haarrier
