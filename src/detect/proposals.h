#pragma once
#include <span>
#include <vector>

#include "detect/scanner.h"

namespace haarrier {

/// A box that may be an object, with what its score is to be made from.
struct Proposal {
  Detection detection;
  double log_evidence = 0;
  double opinion = 0;  ///< The refiner's, if there is one.
};

/// Groups the windows that passed in `image` and, under Grouping::score, has the refiner look at each group.
void make_proposals(const Cascade& cascade, GrayView image, std::span<const Window> windows,
                    const DetectOptions& options, std::vector<Proposal>& proposals);

}  // namespace haarrier
