#include "detect/filter_kernel.h"

#include <cstring>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/filter_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Words>;
using Mask = hn::Mask<Words>;

#define HAARRIER_EACH(i, count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); ++i)

HWY_INLINE Vector splat(int value) { return hn::Set(Words(), static_cast<int16_t>(value)); }

HWY_INLINE uint32_t bits_of(Mask mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(Words(), mask, bytes);
  uint32_t bits = 0;
  std::memcpy(&bits, bytes, hn::MaxLanes(Words()) / 8);
  return bits;
}

template <FilterNode::Shape Shape>
HWY_INLINE Vector haar_value(const FilterNode& node, const int16_t* window) {
  const auto at = [&](int i) { return hn::LoadU(Words(), window + node.corners[i]); };
  const auto rect = [&](int i) { return hn::Sub(hn::Sub(hn::Add(at(i), at(i + 3)), at(i + 1)), at(i + 2)); };
  const auto times = [&](int i, Vector value) { return hn::Mul(splat(node.weights[i]), value); };
  const auto total = [&](int i) { return hn::Add(hn::Add(hn::Add(at(i), at(i + 1)), at(i + 2)), at(i + 3)); };
  if constexpr (Shape == FilterNode::edge) {
    return hn::Add(rect(0), times(0, hn::Sub(at(4), at(5))));
  } else if constexpr (Shape == FilterNode::bar) {
    return hn::Add(rect(0), times(0, rect(4)));
  } else if constexpr (Shape == FilterNode::checker) {
    return hn::Add(total(0), hn::ShiftLeft<1>(hn::Sub(hn::ShiftLeft<1>(at(8)), total(4))));
  } else {
    return hn::Add(hn::Add(times(0, rect(0)), times(1, rect(4))), times(2, rect(8)));
  }
}

// Each outer cell's sum less the centre's, in the order of the code's bits from the lowest.
HWY_INLINE void lbp_differences(const FilterNode& node, const int16_t* window, Vector (&out)[8]) {
  Vector strips[4][3];
  HAARRIER_EACH(y, 4) {
    const int16_t* row = window + y * node.corners[4];
    Vector entries[4];
    HAARRIER_EACH(x, 4) entries[x] = hn::LoadU(Words(), row + node.corners[x]);
    HAARRIER_EACH(x, 3) strips[y][x] = hn::Sub(entries[x + 1], entries[x]);
  }
  const auto cell = [&](int x, int y) { return hn::Sub(strips[y + 1][x], strips[y][x]); };
  constexpr Corner kRing[8] = {{0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 1}, {2, 0}, {1, 0}, {0, 0}};
  const Vector centre = cell(1, 1);
  _Pragma("GCC unroll 8") for (int i = 0; i < 8; ++i) out[i] = hn::Sub(cell(kRing[i].x, kRing[i].y), centre);
}

template <FilterNode::Shape Shape>
HWY_INLINE Mask lbp_goes_right(const FilterNode& node, const int16_t* window) {
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  Vector differences[8];
  lbp_differences(node, window, differences);
  if constexpr (Shape == FilterNode::large_lbp) {
    Vector coarse[8];
    lbp_differences(node, window + node.corners[5], coarse);
    _Pragma("GCC unroll 8") for (int i = 0; i < 8; ++i) {
      differences[i] =
          hn::IfThenElse(hn::Gt(hn::Abs(coarse[i]), splat(node.weights[0])), coarse[i], differences[i]);
    }
  }
  // A sign bit spread over its lane is -1 for a clear bit of the code.
  const auto bits = [&](int first, int count) {
    Vector value = hn::BroadcastSignBit(differences[first + count - 1]);
    HAARRIER_EACH(i, count - 1) {
      value = hn::Add(hn::Add(value, value), hn::BroadcastSignBit(differences[first + count - 2 - i]));
    }
    return hn::BitCast(bytes, hn::Add(value, splat((1 << count) - 1)));
  };
  const auto look_up = [&](const uint8_t* table, auto index) {
    return hn::BitCast(d, hn::TableLookupBytes(hn::LoadDup128(bytes, table), index));
  };
  alignas(16) static constexpr uint8_t kBit[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const auto byte_index = bits(3, 4);
  const Vector byte = hn::IfNegativeThenElse(differences[7], look_up(&node.left_codes[0], byte_index),
                                             look_up(&node.left_codes[16], byte_index));
  const Vector bit = hn::And(look_up(kBit, bits(0, 3)), splat(255));
  return hn::Eq(hn::And(byte, bit), hn::Zero(d));
}

// Runs a stage on Count groups at once, which share the work of reading each node.
template <int Count>
class Batch {
 public:
  HWY_INLINE Batch(int16_t* planes, Group* groups) : groups_(groups) {
    HAARRIER_EACH(i, Count) {
      windows_[i] = planes + groups[i].position;
      norms_[i] = hn::LoadU(Words(), windows_[i]);
    }
  }

  HWY_INLINE void run(const FilterStage& stage, int plane_size) {
    const Words d;
    const int carried = kCarriedSums * plane_size;
    HAARRIER_EACH(i, Count) {
      sums_[i] = splat(stage.start);
      if (stage.takes_sum) sums_[i] = hn::Add(sums_[i], hn::LoadU(d, windows_[i] + carried));
    }
    add_stumps(stage.stumps);
    if (!stage.tree_nodes.empty()) add_trees(stage.tree_nodes);
    HAARRIER_EACH(i, Count) {
      if (stage.leaves_sum) hn::StoreU(sums_[i], d, windows_[i] + carried);
      groups_[i].live &= bits_of(hn::Gt(sums_[i], splat(stage.limit)));
    }
  }

 private:
  struct Routes {
    Mask maybe_right;
    Mask surely_right;
  };

  template <FilterNode::Shape Shape>
  HWY_INLINE Routes route(const FilterNode& node, int i) const {
    if constexpr (Shape >= FilterNode::small_lbp) {
      const Mask right = lbp_goes_right<Shape>(node, windows_[i]);
      return {right, right};
    } else {
      const Vector value = haar_value<Shape>(node, windows_[i]);
      const auto holds = [&](Comparison test) {
        return hn::Gt(hn::Add(value, splat(test.bias)), hn::MulHigh(norms_[i], splat(test.slope)));
      };
      return {holds(node.maybe_right), holds(node.surely_right)};
    }
  }

  template <FilterNode::Shape Shape>
  HWY_INLINE void add_stumps_of(const FilterNode*& node, const FilterNode* end) {
    for (; node != end && node->shape == Shape; ++node) {
      const Vector gain = splat(node->gain);
      HAARRIER_EACH(i, Count) {
        sums_[i] = hn::Add(sums_[i], hn::IfThenElseZero(route<Shape>(*node, i).maybe_right, gain));
      }
    }
  }

  HWY_INLINE void add_stumps(std::span<const FilterNode> stumps) {
    const FilterNode* node = stumps.data();
    const FilterNode* end = node + stumps.size();
    add_stumps_of<FilterNode::edge>(node, end);
    add_stumps_of<FilterNode::bar>(node, end);
    add_stumps_of<FilterNode::checker>(node, end);
    add_stumps_of<FilterNode::any_haar>(node, end);
    add_stumps_of<FilterNode::small_lbp>(node, end);
    add_stumps_of<FilterNode::large_lbp>(node, end);
  }

  // Windows go down every branch that they may take, and gain the best leaf that they reach.
  template <FilterNode::Shape Shape>
  HWY_INLINE void add_tree_node(const FilterNode& node, Vector (*slots)[Count], Vector* best) const {
    const hn::RebindToUnsigned<Words> points;
    const Vector left_leaf = splat(node.left.leaf);
    const Vector right_leaf = splat(node.right.leaf);
    Vector left[Count];
    Vector right[Count];
    HAARRIER_EACH(i, Count) {
      const Routes routes = route<Shape>(node, i);
      left[i] = hn::IfThenZeroElse(routes.surely_right, slots[node.slot][i]);
      right[i] = hn::IfThenElseZero(routes.maybe_right, slots[node.slot][i]);
      const auto better = hn::Max(hn::BitCast(points, hn::And(left[i], left_leaf)),
                                  hn::BitCast(points, hn::And(right[i], right_leaf)));
      best[i] = hn::BitCast(Words(), hn::Max(hn::BitCast(points, best[i]), better));
    }
    Vector* to_left = slots[node.left.slot];
    Vector* to_right = slots[node.right.slot];
    HAARRIER_EACH(i, Count) {
      to_left[i] = left[i];
      to_right[i] = right[i];
    }
  }

  HWY_INLINE void add_trees(std::span<const FilterNode> nodes) {
    Vector slots[kFilterSlots][Count];
    Vector best[Count];
    HAARRIER_EACH(i, Count) {
      slots[0][i] = splat(-1);
      best[i] = splat(0);
    }
    for (const FilterNode& node : nodes) {
      if (node.shape == FilterNode::edge) {
        add_tree_node<FilterNode::edge>(node, slots, best);
      } else if (node.shape == FilterNode::bar) {
        add_tree_node<FilterNode::bar>(node, slots, best);
      } else if (node.shape == FilterNode::checker) {
        add_tree_node<FilterNode::checker>(node, slots, best);
      } else if (node.shape == FilterNode::any_haar) {
        add_tree_node<FilterNode::any_haar>(node, slots, best);
      } else if (node.shape == FilterNode::small_lbp) {
        add_tree_node<FilterNode::small_lbp>(node, slots, best);
      } else {
        add_tree_node<FilterNode::large_lbp>(node, slots, best);
      }
      if (!node.ends_tree) continue;
      HAARRIER_EACH(i, Count) {
        sums_[i] = hn::Add(sums_[i], best[i]);
        best[i] = splat(0);
      }
    }
  }

  Group* groups_;
  int16_t* windows_[Count];
  Vector norms_[Count];
  Vector sums_[Count];
};

// Returns the groups that are left over.
template <int Count>
HWY_NOINLINE HWY_FLATTEN std::span<Group> run_batches(const FilterStage& stage, int16_t* planes,
                                                      int plane_size, std::span<Group> groups) {
  for (; groups.size() >= Count; groups = groups.subspan(Count)) {
    Batch<Count>(planes, groups.data()).run(stage, plane_size);
  }
  return groups;
}

void run_filter_stage(const FilterStage& stage, int16_t* planes, int plane_size, std::span<Group> groups) {
  groups = run_batches<4>(stage, planes, plane_size, groups);
  groups = run_batches<2>(stage, planes, plane_size, groups);
  run_batches<1>(stage, planes, plane_size, groups);
}

void keep_norms_above(int least, const int16_t* planes, std::span<Group> groups) {
  for (Group& group : groups)
    group.live &= bits_of(hn::Gt(hn::LoadU(Words(), planes + group.position), splat(least)));
}

int filter_lanes() { return hn::MaxLanes(Words()); }

#undef HAARRIER_EACH
#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

int filter_lanes() {
  const auto kernel = HAARRIER_VECTOR_ONLY_KERNEL(filter_lanes);
  return kernel ? kernel() : 0;
}

void keep_norms_above(int least, const int16_t* planes, std::span<Group> groups) {
  HAARRIER_VECTOR_ONLY_KERNEL(keep_norms_above)(least, planes, groups);
}

void run_filter_stage(const FilterStage& stage, int16_t* planes, int plane_size, std::span<Group> groups) {
  HAARRIER_VECTOR_ONLY_KERNEL(run_filter_stage)(stage, planes, plane_size, groups);
}

}  // namespace haarrier
#endif
