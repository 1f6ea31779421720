#pragma once
#include "detect/filter.h"

namespace haarrier {

/// A node whose corners are not yet offsets, as those depend on the step.
struct DraftNode {
  FilterNode node;
  std::array<Corner, 12> corners{};
  IntegralPlane plane{kUpright, 0};
  int feature = 0;
};

/// Brings nodes' features and thresholds into 16 bits.
class NodeDrafter {
 public:
  /// `forms` has one for each feature of a Haar cascade. `for_panels` allows for cutting them into slices.
  NodeDrafter(const Cascade& cascade, std::span<const HaarForm> forms, bool for_panels);

  DraftNode draft(const Node& node) const;
  /// The node with offsets into a panel. If it needs slices, they are appended.
  FilterNode place_in_panel(const DraftNode& draft, std::vector<Slice>& slices) const;
  /// Whether every node can run on a panel: LBP's cannot be cut into slices.
  bool suits_panels() const {
    return for_panels_ && (cascade_.kind == FeatureKind::haar || largest_shift_ == 0);
  }

 private:
  int shift_needed(const Node& node) const;
  int lost_by_shifting(int feature) const;
  double slope_of(const Node& node) const;
  DraftNode draft_haar(const Node& node, int shift) const;
  DraftNode draft_lbp(const Node& node, int shift) const;

  const Cascade& cascade_;
  std::span<const HaarForm> forms_;
  bool for_panels_;
  int largest_shift_ = 0;
};

}  // namespace haarrier
