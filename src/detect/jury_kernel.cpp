#include "detect/jury_kernel.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/jury_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "detect/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace {

using Ints = hn::ScalableTag<int32_t>;
using Reals = hn::RebindToFloat<Ints>;
constexpr int kLanes = hn::MaxLanes(Ints());
constexpr int kScale = kLanes * sizeof(int32_t) / kPanelUnitsPerEntry;

template <FeatureKind Kind>
class StageRunner {
 public:
  HWY_INLINE explicit StageRunner(PanelRun& run)
      : flat_(run.flat),
        nodes_(run.nodes),
        panel_(reinterpret_cast<const char*>(run.panel)),
        scratch_(run.scratch),
        gains_(hn::LoadU(Reals(), run.gains.data())) {}

  HWY_INLINE uint32_t run(const FlatStage& stage, double* sums) const {
    const hn::Repartition<double, Reals> wide;
    auto low = stage.chained ? hn::LoadU(wide, sums) : hn::Zero(wide);
    auto high = stage.chained ? hn::LoadU(wide, sums + kLanes / 2) : hn::Zero(wide);
    for_each_tree(stage, [&](Values leaves) HWY_ATTR {
      low = hn::Add(low, hn::PromoteTo(wide, hn::LowerHalf(leaves)));
      high = hn::Add(high, hn::PromoteTo(wide, hn::UpperHalf(hn::Half<Reals>(), leaves)));
    });
    hn::StoreU(low, wide, sums);
    hn::StoreU(high, wide, sums + kLanes / 2);
    const auto marks = hn::Set(wide, stage.pass_mark);
    return ~(bits_of(wide, hn::Lt(low, marks)) | bits_of(wide, hn::Lt(high, marks)) << kLanes / 2);
  }

 private:
  using Values = hn::Vec<Reals>;

  template <typename Take>
  HWY_INLINE void for_each_tree(const FlatStage& stage, const Take& take) const {
    if (!stage.only_stumps) {
      for (size_t i = 1; i < stage.starts.size(); ++i) take(run_tree(stage.starts[i - 1], stage.starts[i]));
      return;
    }
    for (const PanelNode& node : std::span(nodes_ + stage.starts.front(), nodes_ + stage.starts.back())) {
      const Values words = words_of(node);
      take(hn::IfThenElse(goes_left(node, words), hn::Broadcast<2>(words), hn::Broadcast<3>(words)));
    }
  }

  static HWY_INLINE Values words_of(const PanelNode& node) {
    return pinned(hn::LoadDup128(Reals(), &node.threshold));
  }

  // Children first, so that each node chooses between the outcomes of its two sides.
  HWY_INLINE Values run_tree(int root, int end) const {
    const Reals d;
    Values outcome = hn::Zero(d);
    for (int i = end - 1; i >= root; --i) {
      const PanelNode& node = nodes_[i];
      const Values words = words_of(node);
      float* slot = scratch_ + (i - root) * kLanes;
      const Values left =
          node.next[0] == 0 ? hn::Broadcast<2>(words) : hn::Load(d, slot + node.next[0] * kLanes);
      const Values right =
          node.next[1] == 0 ? hn::Broadcast<3>(words) : hn::Load(d, slot + node.next[1] * kLanes);
      outcome = hn::IfThenElse(goes_left(node, words), left, right);
      hn::Store(outcome, d, slot);
    }
    return outcome;
  }

  template <Shape Form>
  HWY_INLINE Values haar_value(const PanelNode& node, Values words) const {
    const Reals d;
    const auto corners = read_offsets<kCornersOf<Form>>(node.corners.data());
    const auto at = [&](int i) HWY_ATTR {
      return hn::Load(Ints(), reinterpret_cast<const int32_t*>(panel_ + kScale * corners[i]));
    };
    if constexpr (Form == Shape::any_haar) {
      const std::array<float, 3>& weights = flat_.splits[node.split].weights;
      const auto part = [&](int i) HWY_ATTR {
        return hn::Mul(hn::Set(d, weights[i]), hn::ConvertTo(d, rect_sum(at, 4 * i)));
      };
      return hn::Add(hn::Add(part(0), part(1)), part(2));
    } else {
      return hn::ConvertTo(d, merged_haar_value<Form>(at, hn::BitCast(Ints(), hn::Broadcast<1>(words))));
    }
  }

  HWY_INLINE hn::Mask<Reals> goes_left(const PanelNode& node, Values words) const {
    if constexpr (Kind == FeatureKind::lbp) {
      const auto corners = read_offsets<5>(node.corners.data());
      const auto cells = LbpCells<Ints>::load<kScale>(panel_, corners.data(), corners[4]);
      const auto* codes = flat_.left_codes[node.split].data();
      const auto is_darker = [&](int bit) HWY_ATTR { return hn::Lt(cells.outer(bit), cells.centre()); };
      return hn::RebindMask(Reals(), hn::Not(lbp_goes_right(Ints(), codes, is_darker)));
    } else {
      const Values value = node.shape == Shape::edge      ? haar_value<Shape::edge>(node, words)
                           : node.shape == Shape::bar     ? haar_value<Shape::bar>(node, words)
                           : node.shape == Shape::checker ? haar_value<Shape::checker>(node, words)
                                                          : haar_value<Shape::any_haar>(node, words);
      return hn::Lt(hn::Mul(value, gains_), hn::Broadcast<0>(words));
    }
  }

  const FlatCascade& flat_;
  const PanelNode* nodes_;
  const char* panel_;
  float* scratch_;
  Values gains_;
};

}  // namespace

HWY_FLATTEN uint32_t run_panel_stage(PanelRun& run, const FlatStage& stage) {
  return run.flat.left_codes.empty() ? StageRunner<FeatureKind::haar>(run).run(stage, run.sums.data())
                                     : StageRunner<FeatureKind::lbp>(run).run(stage, run.sums.data());
}

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

uint32_t run_panel_stage(PanelRun& run, const FlatStage& stage) {
  return HAARRIER_VECTOR_ONLY_KERNEL(run_panel_stage)(run, stage);
}

}  // namespace haarrier
#endif
