#include "detect/filter_node.h"

#include <cmath>
#include <cstring>

#include "detect/panel.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

constexpr int kLargestShift = 16;
// Each plane costs time to make, so shifts come in multiples of this.
constexpr int kShiftsPerPlane = 3;

// Cuts a feature's rectangles across their longer sides, and calls `take(slice, weight)`.
template <typename Take>
void for_each_slice(const Feature& feature, const HaarForm& form, const Take& take) {
  const int largest_area = UINT16_MAX / 255 / (feature.tilted ? 2 : 1);
  for (size_t i = 0; i < feature.parts.size(); ++i) {
    const Rect r = feature.parts[i].rect;
    if (form.weights[i] == 0 || r.empty()) continue;
    const int length = std::max(r.width, r.height);
    const int most = largest_area / std::min(r.width, r.height);
    for (int at = 0; at < length; at += most) {
      const int size = std::min(most, length - at);
      const int slant = feature.tilted ? at : 0;
      take(length == r.width ? Rect{r.x + at, r.y + slant, size, r.height}
                             : Rect{r.x - slant, r.y + at, r.width, size},
           form.weights[i]);
    }
  }
}

}  // namespace

NodeDrafter::NodeDrafter(const Cascade& cascade, std::span<const HaarForm> forms, bool for_panels)
    : cascade_(cascade), forms_(forms), for_panels_(for_panels) {
  for_each_node(cascade.stages,
                [&](const Node& node) { largest_shift_ = std::max(largest_shift_, shift_needed(node)); });
}

DraftNode NodeDrafter::draft(const Node& node) const {
  const int shift = std::min(round_up(shift_needed(node), kShiftsPerPlane), largest_shift_);
  return cascade_.kind == FeatureKind::lbp ? draft_lbp(node, shift) : draft_haar(node, shift);
}

FilterNode NodeDrafter::place_in_panel(const DraftNode& draft, std::vector<Slice>& slices) const {
  const Pitches pitches = panel_pitches(cascade_.window);
  const auto offset_of = [&](Corner corner) {
    return kWindowPlanes * kPanelUnitsPerEntry + pitches.offset(draft.plane.table, corner);
  };
  FilterNode node = draft.node;
  if (draft.plane.shift == 0) {
    std::array<uint16_t, 12> offsets{};
    std::ranges::transform(draft.corners, offsets.begin(), offset_of);
    if (cascade_.kind == FeatureKind::lbp) offsets[4] = pitches.offset(0, draft.corners[4]);
    static_assert(sizeof offsets <= FilterNode::kCodesAt * sizeof(int32_t));
    std::memcpy(node.corners.data(), offsets.data(), sizeof offsets);
  } else {
    const Feature& feature = cascade_.features[draft.feature];
    const auto first = static_cast<int32_t>(slices.size());
    for_each_slice(feature, forms_[draft.feature], [&](const Rect& rect, int weight) {
      Slice& slice = slices.emplace_back();
      slice.weight.fill(static_cast<int16_t>(weight));
      std::ranges::transform(corners_of(rect, feature.tilted), slice.corners.begin(), offset_of);
    });
    node.shape = Shape::slices;
    node.corners = {first, static_cast<int32_t>(slices.size()), draft.plane.shift};
  }
  return node;
}

// Each corner of a shifted plane has lost up to one unit, and so has each slice.
int NodeDrafter::lost_by_shifting(int feature) const {
  if (!for_panels_) return forms_[feature].positive_weight;
  std::array<int, 2> by_sign{};
  for_each_slice(cascade_.features[feature], forms_[feature],
                 [&](const Rect&, int weight) { by_sign[weight > 0] += std::abs(weight); });
  return std::max({forms_[feature].positive_weight, by_sign[0], by_sign[1]});
}

// The bits that must be shifted out for the value, and the threshold, to fit.
int NodeDrafter::shift_needed(const Node& node) const {
  double largest = 255 * cascade_.features[node.feature].parts[0].rect.area();
  double slack = 8;
  if (cascade_.kind == FeatureKind::haar) {
    const HaarForm& form = forms_[node.feature];
    const double slope = std::abs(slope_of(node)) * (1 + kNormError);
    largest = std::max(form.largest + 2 * form.error, std::isfinite(slope) ? slope : 0);
    if (largest + 2 <= INT16_MAX) return 0;
    slack = 2 * lost_by_shifting(node.feature) + 2;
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
  const double error = std::ceil(form.error * unit) + (shift > 0 ? lost_by_shifting(node.feature) : 0);
  // Both stay strictly to one side of the true slope, which also settles ties.
  const double slope = unit * slope_of(node);
  const double low = std::ceil(slope - std::abs(slope) * kNormError) - 1;
  const double high = std::floor(slope + std::abs(slope) * kNormError) + 1;
  const bool fits = form.largest * unit + 2 * error <= INT16_MAX && -low <= INT16_MAX && high <= INT16_MAX;
  if (!fits)
    return {.node = {.maybe_right = {1, 0}, .surely_right = {0, 0}},
            .plane = {plane.table, 0}};  // Either way.

  const auto word = [](double value) { return static_cast<int16_t>(value); };
  return {{.maybe_right = {word(error), word(low)},
           .surely_right = {word(-error), word(high)},
           .weights = {word(form.shape == Shape::any_haar ? form.weights[0] : form.k), word(form.weights[1]),
                       word(form.weights[2])},
           .shape = form.shape},
          form.corners,
          plane,
          node.feature};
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
