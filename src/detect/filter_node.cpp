#include "detect/filter_node.h"

#include <cmath>
#include <cstring>

#include "model/rewrite.h"

namespace haarrier {
namespace {

constexpr int kLargestShift = 16;
// Each plane costs time to make, so shifts come in multiples of this.
constexpr int kShiftsPerPlane = 3;

}  // namespace

NodeDrafter::NodeDrafter(const Cascade& cascade, std::span<const HaarForm> forms)
    : cascade_(cascade), forms_(forms) {
  for_each_node(cascade.stages,
                [&](const Node& node) { largest_shift_ = std::max(largest_shift_, shift_needed(node)); });
}

DraftNode NodeDrafter::draft(const Node& node) const {
  const int shift = std::min(round_up(shift_needed(node), kShiftsPerPlane), largest_shift_);
  return cascade_.kind == FeatureKind::lbp ? draft_lbp(node, shift) : draft_haar(node, shift);
}

// The bits that must be shifted out for the value, and the threshold, to fit.
int NodeDrafter::shift_needed(const Node& node) const {
  double largest = 255 * cascade_.features[node.feature].parts[0].rect.area();
  double slack = 8;
  if (cascade_.kind == FeatureKind::haar) {
    const HaarForm& form = forms_[node.feature];
    const double slope = std::abs(slope_of(node)) * (1 + kNormError);
    largest = std::max(form.largest + 2 * form.error, std::isfinite(slope) ? slope : 0);
    slack = 2 * form.positive_weight + 2;
  } else if (largest <= UINT16_MAX) {
    return 0;
  }
  int shift = 0;
  for (; shift < kLargestShift && largest + slack > INT16_MAX; ++shift) largest /= 2;
  return shift;
}

// The threshold as a Comparison's slope, before any shift.
double NodeDrafter::slope_of(const Node& node) const {
  return node.threshold * forms_[node.feature].gain * interior_of(cascade_.window).area() * 65536 /
         kNormsPerGrayLevel;
}

DraftNode NodeDrafter::draft_haar(const Node& node, int shift) const {
  const HaarForm& form = forms_[node.feature];
  const IntegralPlane plane{cascade_.features[node.feature].tilted ? kTilted : kUpright, shift};
  const double unit = 1.0 / (1 << shift);
  // Each corner of a shifted plane has lost up to one unit.
  const double error = std::ceil(form.error * unit) + (shift > 0 ? form.positive_weight : 0);
  // Both stay strictly to one side of the true slope, which also settles ties.
  const double slope = unit * slope_of(node);
  const double low = std::ceil(slope - std::abs(slope) * kNormError) - 1;
  const double high = std::floor(slope + std::abs(slope) * kNormError) + 1;
  const bool fits = form.largest * unit + 2 * error <= INT16_MAX && -low <= INT16_MAX && high <= INT16_MAX;
  if (!fits) return {.node = {.maybe_right = {1, 0}, .surely_right = {0, 0}}, .plane = plane};  // Either way.

  const auto word = [](double value) { return static_cast<int16_t>(value); };
  return {{.maybe_right = {word(error), word(low)},
           .surely_right = {word(-error), word(high)},
           .weights = {word(form.weights[0]), word(form.weights[1]), word(form.weights[2])},
           .shape = form.shape},
          form.corners,
          plane};
}

DraftNode NodeDrafter::draft_lbp(const Node& node, int shift) const {
  const Rect cell = cascade_.features[node.feature].parts[0].rect;
  DraftNode draft{.plane = {kUpright, shift}};
  draft.node.shape = shift > 0                       ? Shape::large_lbp
                     : 255 * cell.area() > INT16_MAX ? Shape::medium_lbp
                                                     : Shape::small_lbp;
  for (int i = 0; i < 4; ++i) draft.corners[i] = {cell.x + i * cell.width, cell.y};
  draft.corners[4] = {0, cell.height};
  std::memcpy(&draft.node.corners[FilterNode::kCodesAt], lbp_table(node.left_codes).data(),
              sizeof node.left_codes);
  return draft;
}

}  // namespace haarrier
