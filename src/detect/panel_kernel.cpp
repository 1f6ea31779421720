#include "detect/panel_kernel.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/panel_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "detect/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace {

using Ints = hn::ScalableTag<int32_t>;
using Reals = hn::RebindToFloat<Ints>;
using Entry = hn::Vec<Ints>;
constexpr int kLanes = hn::MaxLanes(Ints());
constexpr int kScale = kLanes * sizeof(int32_t) / kPanelUnitsPerEntry;

// Goes down a strip of 4 * Quads columns with their sums in registers. `out` is the entry left of its first
// row.
template <int Quads>
void integrate_strip(GrayView pixels, const uint32_t* starts, int row_step, int32_t* out) {
  const Ints d;
  alignas(16) static constexpr uint8_t kFirstOfEach[16] = {0, 128, 128, 128, 4,  128, 128, 128,
                                                           8, 128, 128, 128, 12, 128, 128, 128};
  const Entry first = hn::BitCast(d, hn::LoadDup128(hn::Repartition<uint8_t, Ints>(), kFirstOfEach));
  Entry columns[4 * Quads];
  HAARRIER_EACH(x, 4 * Quads) columns[x] = hn::Zero(d);
  for (int y = 0; y < pixels.height; ++y, out += row_step) {
    Entry quads[4];
    load_transposed(d, pixels.row(y), starts, quads);
    Entry sum = hn::Load(d, out);
    HAARRIER_EACH(x, 4 * Quads) {
      columns[x] =
          hn::Add(columns[x], hn::TableLookupBytesOr0(quads[x / 4], hn::Add(first, hn::Set(d, x % 4))));
      sum = hn::Add(sum, columns[x]);
      hn::Store(sum, d, out + (x + 1) * kLanes);
    }
  }
}

// The recurrence of integrate_tilted_row.
HWY_INLINE void tilt_panel_row(const int32_t* sums, int width, int row_step, int32_t* out) {
  const Ints d;
  Entry left = hn::Load(d, out - row_step);
  Entry middle = hn::Load(d, out - row_step + kLanes);
  Entry before = hn::Zero(d);
  for (int at = kLanes; at < width * kLanes; at += kLanes) {
    const Entry two_rows = hn::Sub(hn::Load(d, sums + at), hn::Load(d, sums + at - 2 * row_step));
    const Entry right = hn::Load(d, out + at - row_step + kLanes);
    const Entry diamond = hn::Sub(hn::Sub(two_rows, before), hn::Load(d, out + at - 2 * row_step));
    hn::Store(hn::Add(hn::Add(left, right), diamond), d, out + at);
    left = middle;
    middle = right;
    before = two_rows;
  }
}

template <FeatureKind Kind>
class StageRunner {
 public:
  HWY_INLINE explicit StageRunner(PanelRun& run)
      : flat_(run.flat),
        nodes_(run.nodes),
        panel_(reinterpret_cast<const char*>(run.panel)),
        scratch_(run.scratch),
        gains_(hn::LoadU(Reals(), run.gains.data())) {}

  HWY_INLINE uint32_t run(const FlatStage& stage, bool exact, double mark, double* sums) const {
    const hn::Repartition<double, Reals> wide;
    auto low = stage.chained ? hn::LoadU(wide, sums) : hn::Zero(wide);
    auto high = stage.chained ? hn::LoadU(wide, sums + kLanes / 2) : hn::Zero(wide);
    const auto add_exactly = [&](Values leaves) HWY_ATTR {
      low = hn::Add(low, hn::PromoteTo(wide, hn::LowerHalf(leaves)));
      high = hn::Add(high, hn::PromoteTo(wide, hn::UpperHalf(hn::Half<Reals>(), leaves)));
    };
    if (exact) {
      for_each_tree(stage, add_exactly);
    } else {
      Values sum = hn::Zero(Reals());
      for_each_tree(stage, [&](Values leaves) HWY_ATTR { sum = hn::Add(sum, leaves); });
      add_exactly(sum);
    }
    hn::StoreU(low, wide, sums);
    hn::StoreU(high, wide, sums + kLanes / 2);
    const auto marks = hn::Set(wide, mark);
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
    for (const PanelNode *node = nodes_ + stage.starts.front(), *end = nodes_ + stage.starts.back();
         node != end;) {
      const auto take_run = [&](auto shape) HWY_ATTR {
        for (const PanelNode* last = node + node->run; node != last; ++node) {
          const Values words = words_of(*node);
          take(hn::IfThenElse(goes_left<shape()>(*node, words), hn::Broadcast<2>(words),
                              hn::Broadcast<3>(words)));
        }
      };
      with_shape(*node, take_run);
    }
  }

  // Calls `work` with the node's shape as a constant.
  template <typename Work>
  static HWY_INLINE auto with_shape(const PanelNode& node, const Work& work) {
    if constexpr (Kind == FeatureKind::haar) {
      if (node.shape == Shape::edge) return work(std::integral_constant<Shape, Shape::edge>());
      if (node.shape == Shape::bar) return work(std::integral_constant<Shape, Shape::bar>());
      if (node.shape == Shape::checker) return work(std::integral_constant<Shape, Shape::checker>());
    }
    return work(std::integral_constant<Shape, Shape::any_haar>());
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
      outcome = with_shape(node, [&](auto shape) HWY_ATTR {
        return hn::IfThenElse(goes_left<shape()>(node, words), left, right);
      });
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

  template <Shape Form>
  HWY_INLINE hn::Mask<Reals> goes_left(const PanelNode& node, Values words) const {
    if constexpr (Kind == FeatureKind::lbp) {
      const auto corners = read_offsets<5>(node.corners.data());
      const auto cells = LbpCells<Ints>::load<kScale>(panel_, corners.data(), corners[4]);
      const auto* codes = flat_.left_codes[node.split].data();
      const auto is_darker = [&](int bit) HWY_ATTR { return hn::Lt(cells.outer(bit), cells.centre()); };
      return hn::RebindMask(Reals(), hn::Not(lbp_goes_right(Ints(), codes, is_darker)));
    } else {
      const Values value = haar_value<Form>(node, words);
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

void build_panel(GrayView pixels, const uint32_t* starts, Size window, bool tilted, uint32_t* panel) {
  const Pitches pitches = panel_pitches(window);
  const int row_step = pitches.row / kPanelUnitsPerEntry * kLanes;
  auto* sums = reinterpret_cast<int32_t*>(panel);

  uint32_t order[kLanes + 1] = {};
  for (int lane = 0; lane < kLanes; ++lane) order[transposed_slot<kLanes>(lane)] = starts[lane];
  constexpr int kMostQuads = HWY_TARGET == HWY_AVX3 ? 4 : 2;  // As the registers allow.
  constexpr std::array kStrips = {integrate_strip<1>, integrate_strip<2>, integrate_strip<3>,
                                  integrate_strip<4>};
  for (int x = 0; x < window.width; x += 4 * kMostQuads) {
    const int quads = std::min(kMostQuads, divide_up(window.width - x, 4));
    kStrips[quads - 1]({pixels.pixels + x, 4 * quads, window.height, pixels.stride}, order, row_step,
                       sums + row_step + x * kLanes);
  }
  for (int y = 2; tilted && y <= window.height; ++y) {
    int32_t* row = sums + y * row_step;
    tilt_panel_row(row, window.width, row_step, row + kTilted * pitches.table / kPanelUnitsPerEntry * kLanes);
  }
}

HWY_FLATTEN uint32_t run_panel_stage(PanelRun& run, int stage, double mark) {
  const FlatStage& flat = run.flat.stages[stage];
  return run.flat.left_codes.empty()
             ? StageRunner<FeatureKind::haar>(run).run(flat, run.exact, mark, run.sums.data())
             : StageRunner<FeatureKind::lbp>(run).run(flat, run.exact, mark, run.sums.data());
}

int panel_lanes() { return kLanes; }

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

int panel_lanes() {
  const auto kernel = HAARRIER_VECTOR_ONLY_KERNEL(panel_lanes);
  return kernel ? kernel() : 0;
}

void clear_panel(Size window, uint32_t* panel) {
  const int lanes = panel_lanes();
  const int row_step = panel_pitches(window).row / kPanelUnitsPerEntry * lanes;
  std::fill_n(panel, row_step, 0);
  for (int y = 1; y <= window.height; ++y) std::fill_n(panel + y * row_step, lanes, 0);
}

void build_panel(GrayView pixels, const uint32_t* starts, Size window, bool tilted, uint32_t* panel) {
  HAARRIER_VECTOR_ONLY_KERNEL(build_panel)(pixels, starts, window, tilted, panel);
}

uint32_t run_panel_stage(PanelRun& run, int stage, double mark) {
  return HAARRIER_VECTOR_ONLY_KERNEL(run_panel_stage)(run, stage, mark);
}

}  // namespace haarrier
#endif
