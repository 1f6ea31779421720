#pragma once
#include "detect/filter.h"

namespace haarrier {

/// A node whose corners are not yet offsets, as those depend on the step.
struct DraftNode {
  FilterNode node;
  std::array<Corner, 12> corners{};
  IntegralPlane plane{kUpright, 0};
};

/// Brings nodes' features and thresholds into 16 bits.
class NodeDrafter {
 public:
  /// `forms` has one for each feature of a Haar cascade.
  NodeDrafter(const Cascade& cascade, std::span<const HaarForm> forms);

  DraftNode draft(const Node& node) const;

 private:
  int shift_needed(const Node& node) const;
  double slope_of(const Node& node) const;
  DraftNode draft_haar(const Node& node, int shift) const;
  DraftNode draft_lbp(const Node& node, int shift) const;

  const Cascade& cascade_;
  std::span<const HaarForm> forms_;
  int largest_shift_ = 0;
};

}  // namespace haarrier
