#pragma once
#include "detect/filter.h"

namespace haarrier {

/// A node whose corners are not yet offsets, as those depend on the step.
struct DraftNode {
  FilterNode node;
  std::array<Corner, 12> corners{};
  IntegralPlane plane{kUpright, 0};
  /// The value was negated to fit its shape, so what the cascade calls left is right here.
  bool flipped = false;
};

/// The bits that must be shifted out for the feature's values near `threshold` to fit 16 bits.
int shift_needed(const Cascade& cascade, const Node& node);

/// The node's feature and comparisons, on a plane with at least the shift needed.
DraftNode draft_node(const Cascade& cascade, const Node& node, int shift);

}  // namespace haarrier
