#include "detect/filter_kernel.h"

#include <bit>
#include <numeric>

#include "base/kernel.h"
#include "detect/panel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/filter_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "detect/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace {

using Words = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Words>;
using Mask = hn::Mask<Words>;
using Points = hn::RebindToUnsigned<Words>;
constexpr int kLanes = hn::MaxLanes(Words());

// Where nodes' offsets point, and the bytes that each counts.
struct InPlanes {
  using Offset = int32_t;
  static constexpr int kUnit = sizeof(int16_t);
};
struct InPanel {
  using Offset = uint16_t;
  static constexpr int kUnit = kLanes * sizeof(int16_t) / kPanelUnitsPerEntry;
};

HWY_INLINE Vector splat(int value) { return hn::Set(Words(), static_cast<int16_t>(value)); }

[[maybe_unused]] constexpr auto kLaneNumbers = [] {
  std::array<int16_t, 2 * kLanes> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

struct Routes {
  Mask maybe_right;
  Mask surely_right;
};

// A node, read into registers.
template <Shape Form, typename Place>
class Router {
  using Offset = std::conditional_t<Form == Shape::slices, int32_t, typename Place::Offset>;

 public:
  HWY_INLINE Router(const FilterNode& node, const Slice* slices)
      : node_(node),
        slices_(slices),
        corners_(read_offsets<kCornersOf<Form>>(reinterpret_cast<const Offset*>(node.corners.data()))),
        words_(pinned(hn::LoadDup128(Words(), &node.maybe_right.bias))) {}

  template <int Word>
  HWY_INLINE Vector word() const {
    // This takes a register, and Broadcast two steps. Only a panel has registers to spare.
    if constexpr (std::is_same_v<Place, InPanel>)
      return hn::TableLookupBytes(words_, splat(0x0100 + 0x0202 * Word));
    return hn::Broadcast<Word>(words_);
  }

  HWY_INLINE Routes route(const int16_t* window, Vector norms) const {
    if constexpr (Form >= Shape::small_lbp) {
      const Mask right = route_lbp(window);
      return {right, right};
    } else {
      const Vector value = haar_value(window);
      return {compare<FilterNode::kMaybeRight>(value, norms),
              compare<FilterNode::kSurelyRight>(value, norms)};
    }
  }

 private:
  template <int Word>
  HWY_INLINE Mask compare(Vector value, Vector norms) const {
    return hn::Gt(hn::Add(value, word<Word>()), hn::MulHigh(norms, word<Word + 1>()));
  }

  static HWY_INLINE Vector entry(const int16_t* window, size_t offset) {
    return hn::LoadU(Words(), window + offset * (Place::kUnit / sizeof(int16_t)));
  }

  HWY_INLINE Vector value_of_slices(const int16_t* window) const {
    Vector value = splat(0);
    for (const Slice& slice : std::span(slices_ + corners_[0], slices_ + corners_[1])) {
      const auto corners = read_offsets<4>(slice.corners.data());
      const auto sum =
          hn::BitCast(Points(), rect_sum([&](int i) HWY_ATTR { return entry(window, corners[i]); }, 0));
      const auto shifted = hn::ShiftRightSame(sum, static_cast<int>(corners_[2]));
      value = hn::Add(value, hn::Mul(hn::BitCast(Words(), hn::Set(hn::Repartition<int32_t, Words>(),
                                                                  std::bit_cast<int32_t>(slice.weight))),
                                     hn::BitCast(Words(), shifted)));
    }
    return value;
  }

  HWY_INLINE Vector haar_value(const int16_t* window) const {
    const auto at = [&](int i) HWY_ATTR { return entry(window, corners_[i]); };
    if constexpr (Form == Shape::slices) {
      return value_of_slices(window);
    } else if constexpr (Form == Shape::any_haar) {
      const auto part = [&](int i) HWY_ATTR { return hn::Mul(splat(node_.weights[i]), rect_sum(at, 4 * i)); };
      return hn::Add(hn::Add(part(0), part(1)), part(2));
    } else if constexpr (Form > Shape::any_haar) {
      return aligned_value(window);
    } else {
      return merged_haar_value<Form>(at, word<FilterNode::kFirstWeight>());
    }
  }

  HWY_INLINE Vector aligned_value([[maybe_unused]] const int16_t* window) const {
#if HWY_TARGET == HWY_AVX3
    constexpr bool kOfRows = Form >= Shape::aligned_edge_of_rows;
    const auto pair = [](const auto& at) HWY_ATTR { return hn::Sub(at(0), at(1)); };
    const auto comb = [&](const auto& at) HWY_ATTR {
      if constexpr (Form == Shape::aligned_bar_of_columns || Form == Shape::aligned_bar_of_rows) {
        return hn::Add(pair(at), hn::Mul(word<FilterNode::kFirstWeight>(), hn::Sub(at(2), at(3))));
      } else {
        const Vector middle = pinned(at(2));
        return hn::Sub(hn::Add(at(0), at(1)), hn::Add(middle, middle));
      }
    };
    const auto rows = [&](int from) HWY_ATTR {
      const auto row = [&](int i) HWY_ATTR { return hn::Load(Words(), window + corners_[i] + from); };
      return kOfRows ? comb(row) : pair(row);
    };
    const Vector low = rows(0);
    const Vector high = rows(hn::MaxLanes(Words()));
    const auto column = [&](int i) HWY_ATTR {
      const Vector lanes = hn::LoadU(Words(), kLaneNumbers.data() + corners_[(kOfRows ? 4 : 2) + i]);
      return Vector{_mm512_permutex2var_epi16(low.raw, lanes.raw, high.raw)};
    };
    return kOfRows ? pair(column) : comb(column);
#else
    return hn::Zero(Words());  // No other target is given these shapes.
#endif
  }

  HWY_INLINE Mask route_lbp(const int16_t* window) const {
    const Words d;
    const auto load = [&](const int16_t* at) HWY_ATTR {
      return LbpCells<Words>::load<Place::kUnit>(at, corners_.data(), corners_[4]);
    };
    const auto cells = load(window);
    if constexpr (Form == Shape::large_lbp) {
      // A coarse difference is out by less than 4 units. Where that leaves its sign open, the fine one fits.
      const auto coarse = load(window + corners_[5]);
      return lbp_goes_right(d, node_.left_codes(), [&](int bit) HWY_ATTR {
        const Vector rough = hn::Sub(coarse.outer(bit), coarse.centre());
        const Vector exact = hn::Sub(cells.outer(bit), cells.centre());
        return hn::Lt(hn::IfThenElse(hn::Gt(hn::Abs(rough), splat(4)), rough, exact), hn::Zero(d));
      });
    } else {
      // Before AVX-512, signed numbers compare faster.
      const std::conditional_t<Form == Shape::small_lbp, Words, hn::RebindToUnsigned<Words>> sums;
      return lbp_goes_right(d, node_.left_codes(), [&](int bit) HWY_ATTR {
        return hn::RebindMask(d,
                              hn::Lt(hn::BitCast(sums, cells.outer(bit)), hn::BitCast(sums, cells.centre())));
      });
    }
  }

  const FilterNode& node_;
  const Slice* slices_;
  std::array<size_t, kCornersOf<Form>> corners_;
  Vector words_;
};

// Runs a stage on Count groups at once, which share the work of reading each node. `Forms` are the shapes
// that its nodes may have.
template <int Count, typename Place, Shape... Forms>
class Batch {
 public:
  static constexpr bool kIsAligned = ((Forms == Shape::aligned_bar_of_rows) || ...);
  static constexpr bool kIsLbp = ((Forms >= Shape::small_lbp) && ...);

  HWY_INLINE Batch(int16_t* planes, Group* groups) : groups_(groups) {
    HAARRIER_EACH(i, Count) {
      windows_[i] = planes + groups[i].position;
      norms_[i] = hn::LoadU(Words(), windows_[i]);
    }
  }

  template <bool HasTrees, bool FindsSure>
  HWY_INLINE size_t run(const FilterStage& stage, int plane_size, uint32_t* sure) {
    const Words d;
    const int carried = kCarriedSums * plane_size;
    HAARRIER_EACH(i, Count) sums_[i] = least_sums_[i] = splat(stage.start);
    if (stage.carry_gain != 0) {
      HAARRIER_EACH(i, Count) {
        const auto excess = hn::BitCast(Points(), hn::LoadU(d, windows_[i] + carried));
        sums_[i] =
            hn::Add(sums_[i], hn::BitCast(d, hn::MulHigh(excess, hn::Set(Points(), stage.carry_gain))));
      }
    }
    slices_ = stage.slices.data();
    const Stumps& stumps = kIsAligned ? stage.aligned_stumps : stage.stumps;
    const FilterNode* stump = stumps.nodes.data();
    (add_stumps<Forms, FindsSure>(stump, stumps.nodes.data() + stumps.ends[static_cast<size_t>(Forms)]), ...);
    if constexpr (HasTrees) add_trees(stage.tree_nodes);
    const Vector limit = splat(stage.limit);
    if (stage.leaves_sum) {
      HAARRIER_EACH(i, Count) hn::StoreU(hn::Sub(sums_[i], limit), d, windows_[i] + carried);
    }
    if constexpr (FindsSure) {
      HAARRIER_EACH(i, Count)
      sure[i] = bits_of(d, hn::Gt(kIsLbp ? sums_[i] : least_sums_[i], splat(stage.sure_limit)));
    }
    size_t live = 0;
    HAARRIER_EACH(i, Count)
    live += __builtin_popcount(groups_[i].live &= bits_of(d, hn::Gt(sums_[i], limit)));
    return live;
  }

 private:
  template <Shape Form, bool FindsSure>
  HWY_INLINE void add_stumps(const FilterNode*& node, const FilterNode* end) {
    for (; node != end; ++node) {
      const Router<Form, Place> router(*node, slices_);
      const Vector gain = router.template word<FilterNode::kGain>();
      HAARRIER_EACH(i, Count) {
        const Routes routes = router.route(windows_[i], norms_[i]);
        sums_[i] = add_where(routes.maybe_right, sums_[i], gain);
        if constexpr (FindsSure && !kIsLbp)
          least_sums_[i] = add_where(routes.surely_right, least_sums_[i], gain);
      }
    }
  }

  static HWY_INLINE Vector better(Vector a, Vector b) {
    return hn::BitCast(Words(), hn::Max(hn::BitCast(Points(), a), hn::BitCast(Points(), b)));
  }

  // Windows go down every branch that they may take, and gain the best leaf that they reach. `here` marks
  // those that may reach this node, and is left marking those that may reach the next one.
  template <Shape Form>
  HWY_INLINE void add_tree_node(const FilterNode& node, Vector* here, Vector* best,
                                Vector (*&pending)[Count]) {
    const Router<Form, Place> router(node, slices_);
    const Vector leaf = router.template word<FilterNode::kLeaf>();
    switch (node.role) {
      case FilterNode::Role::tip: {
        const Vector gain = router.template word<FilterNode::kGain>();
        --pending;
        HAARRIER_EACH(i, Count) {
          const Vector points = add_where(router.route(windows_[i], norms_[i]).maybe_right, leaf, gain);
          best[i] = better(best[i], hn::And(points, here[i]));
          here[i] = (*pending)[i];
        }
        return;
      }
      case FilterNode::Role::leaf_on_left:
        HAARRIER_EACH(i, Count) {
          const Routes routes = router.route(windows_[i], norms_[i]);
          best[i] = better(best[i], hn::IfThenZeroElse(routes.surely_right, hn::And(leaf, here[i])));
          here[i] = hn::IfThenElseZero(routes.maybe_right, here[i]);
        }
        return;
      case FilterNode::Role::leaf_on_right:
        HAARRIER_EACH(i, Count) {
          const Routes routes = router.route(windows_[i], norms_[i]);
          best[i] = better(best[i], hn::IfThenElseZero(routes.maybe_right, hn::And(leaf, here[i])));
          here[i] = hn::IfThenZeroElse(routes.surely_right, here[i]);
        }
        return;
      case FilterNode::Role::fork: {
        Vector right[Count];
        HAARRIER_EACH(i, Count) {
          const Routes routes = router.route(windows_[i], norms_[i]);
          right[i] = hn::IfThenElseZero(routes.maybe_right, here[i]);
          here[i] = hn::IfThenZeroElse(routes.surely_right, here[i]);
        }
        HAARRIER_EACH(i, Count)(*pending)[i] = right[i];
        ++pending;
      }
    }
  }

  HWY_INLINE void add_trees(std::span<const FilterNode> nodes) {
    // The windows for right subtrees that are still to come. At the bottom lie those for the next tree.
    Vector stack[kDeepestFilterTree + 1][Count];
    Vector(*pending)[Count] = stack + 1;
    Vector here[Count];
    Vector best[Count];
    HAARRIER_EACH(i, Count) {
      uint8_t live[8] = {};
      std::memcpy(live, &groups_[i].live, sizeof(Group::live));
      here[i] = stack[0][i] = hn::VecFromMask(Words(), hn::LoadMaskBits(Words(), live));
      best[i] = splat(0);
    }
    for (const FilterNode* node = nodes.data(); node != nodes.data() + nodes.size();) {
      if (node->skippable > 0 && !any(here)) {
        --pending;
        HAARRIER_EACH(i, Count) here[i] = (*pending)[i];
        node += node->skippable;
      } else {
        (void)((node->shape == Forms && (add_tree_node<Forms>(*node, here, best, pending), true)) || ...);
        ++node;
      }
      if (pending != stack) continue;
      ++pending;
      HAARRIER_EACH(i, Count) {
        sums_[i] = hn::Add(sums_[i], best[i]);
        best[i] = splat(0);
      }
    }
  }

  static HWY_INLINE bool any(const Vector* marks) {
    Vector all = marks[0];
    HAARRIER_EACH(i, Count - 1) all = hn::Or(all, marks[i + 1]);
    return !hn::AllFalse(Words(), hn::MaskFromVec(all));
  }

  Group* groups_;
  const Slice* slices_ = nullptr;
  int16_t* windows_[Count];
  Vector norms_[Count];
  Vector sums_[Count];
  Vector least_sums_[Count];
};

template <int Count>
using HaarBatch = Batch<Count, InPlanes, Shape::edge, Shape::bar, Shape::checker, Shape::any_haar>;
template <int Count>
using AlignedBatch = Batch<Count, InPlanes, Shape::edge, Shape::bar, Shape::checker, Shape::any_haar,
                           Shape::aligned_edge_of_columns, Shape::aligned_bar_of_columns,
                           Shape::aligned_edge_of_rows, Shape::aligned_bar_of_rows>;
template <int Count>
using LbpBatch = Batch<Count, InPlanes, Shape::small_lbp, Shape::medium_lbp, Shape::large_lbp>;
using HaarPanel = Batch<1, InPanel, Shape::edge, Shape::bar, Shape::checker, Shape::slices, Shape::any_haar>;
using LbpPanel = Batch<1, InPanel, Shape::small_lbp, Shape::medium_lbp>;

template <typename Kind, bool HasTrees>
HWY_NOINLINE HWY_FLATTEN uint32_t run_panel(const FilterStage& stage, int16_t* panel, uint32_t live) {
  Group group{0, live};
  Kind(panel, &group).template run<HasTrees, false>(stage, kLanes, nullptr);
  return group.live;
}

// Takes as many whole batches as there are, and leaves the rest to smaller ones.
template <template <int> typename Kind, int Count, bool HasTrees, bool FindsSure>
HWY_NOINLINE HWY_FLATTEN size_t run_batches(const FilterStage& stage, int16_t* planes, int plane_size,
                                            std::span<Group> groups, uint32_t* sure) {
  size_t live = 0;
  size_t i = 0;
  for (; i + Count <= groups.size(); i += Count) {
    live += Kind<Count>(planes, &groups[i])
                .template run<HasTrees, FindsSure>(stage, plane_size, FindsSure ? sure + i : nullptr);
  }
  if constexpr (Count > 1) {
    if (i == groups.size()) return live;
    live += run_batches<Kind, (Count > 4 ? 2 : 1), HasTrees, FindsSure>(
        stage, planes, plane_size, groups.subspan(i), FindsSure ? sure + i : nullptr);
  }
  return live;
}

auto choose_runner(const FilterStage& stage, [[maybe_unused]] bool aligned, bool finds_sure) {
#if HWY_TARGET == HWY_AVX3
  if (aligned)
    return finds_sure ? run_batches<AlignedBatch, 4, false, true>
                      : run_batches<AlignedBatch, 6, false, false>;
#endif
  // As many at once as the registers allow. Fewer go down fewer branches of a deep tree.
  constexpr bool kHasMany = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;
  constexpr int kLbpCount = kHasMany ? 3 : 2;
  const bool has_trees = !stage.tree_nodes.empty();
  if (stage.is_lbp && has_trees)
    return finds_sure ? run_batches<LbpBatch, 2, true, true> : run_batches<LbpBatch, 2, true, false>;
  if (stage.is_lbp)
    return finds_sure ? run_batches<LbpBatch, kLbpCount, false, true>
                      : run_batches<LbpBatch, kLbpCount, false, false>;
  if (has_trees) return run_batches<HaarBatch, 4, true, false>;
  constexpr int kHaarCount = kHasMany ? 6 : 4;
  constexpr int kSureCount = kHasMany ? 4 : 3;
  return finds_sure ? run_batches<HaarBatch, kSureCount, false, true>
                    : run_batches<HaarBatch, kHaarCount, false, false>;
}

}  // namespace

size_t run_filter_stage(const FilterStage& stage, int16_t* planes, int plane_size, bool aligned,
                        std::span<Group> groups, uint32_t* sure) {
  return choose_runner(stage, aligned, sure != nullptr)(stage, planes, plane_size, groups, sure);
}

uint32_t run_filter_on_panel(const FilterStage& stage, int16_t* panel, uint32_t live) {
  if (stage.is_lbp) return run_panel<LbpPanel, true>(stage, panel, live);
  return stage.tree_nodes.empty() ? run_panel<HaarPanel, false>(stage, panel, live)
                                  : run_panel<HaarPanel, true>(stage, panel, live);
}

void list_windows(std::span<const Group> groups, std::vector<uint32_t>& positions) {
  // For each byte, where its set bits are. A loop over those would end in a wrong guess.
  static constexpr auto kBitsOf = [] {
    std::array<std::array<uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      for (unsigned i = 0, rest = byte; rest != 0; rest &= rest - 1)
        table[byte][i++] = std::countr_zero(rest);
    }
    return table;
  }();
  const hn::CappedTag<uint32_t, 8> d;
  const size_t count = positions.size();
  size_t total = count;
  for (const Group group : groups) total += __builtin_popcount(group.live);
  positions.resize(total + 8);
  uint32_t* out = positions.data() + count;
  for (const Group group : groups) {
    HAARRIER_EACH(i, kLanes / 8) {
      const uint32_t byte = group.live >> 8 * i & 255;
      for (size_t at = 0; at < 8; at += hn::MaxLanes(d)) {
        const auto bits = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), &kBitsOf[byte][at]));
        hn::StoreU(hn::Add(bits, hn::Set(d, group.position + 8 * i)), d, out + at);
      }
      out += __builtin_popcount(byte);
    }
  }
  positions.resize(total);
}

void keep_norms_above(int least, const int16_t* planes, std::span<Group> groups) {
  const Words d;
  for (Group& group : groups)
    group.live &= bits_of(d, hn::Gt(hn::LoadU(d, planes + group.position), splat(least)));
}

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void list_windows(std::span<const Group> groups, std::vector<uint32_t>& positions) {
  HAARRIER_VECTOR_ONLY_KERNEL(list_windows)(groups, positions);
}

uint32_t run_filter_on_panel(const FilterStage& stage, int16_t* panel, uint32_t live) {
  return HAARRIER_VECTOR_ONLY_KERNEL(run_filter_on_panel)(stage, panel, live);
}

void keep_norms_above(int least, const int16_t* planes, std::span<Group> groups) {
  HAARRIER_VECTOR_ONLY_KERNEL(keep_norms_above)(least, planes, groups);
}

size_t run_filter_stage(const FilterStage& stage, int16_t* planes, int plane_size, bool aligned,
                        std::span<Group> groups, uint32_t* sure) {
  return HAARRIER_VECTOR_ONLY_KERNEL(run_filter_stage)(stage, planes, plane_size, aligned, groups, sure);
}

}  // namespace haarrier
#endif
