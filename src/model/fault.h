#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "haarrier/cascade.h"

namespace haarrier {

/// Why a cascade has no defined result, and in which of its parts. An index is -1 if it does not apply.
struct Fault {
  std::string cause;
  int stage = -1;
  int tree = -1;
  int feature = -1;

  /// The cause, after the part: "stage 3, tree 0: ...".
  std::string describe() const;
};

/// The first fault, which is what Cascade::validate throws.
std::optional<Fault> find_fault(const Cascade& cascade);

/// The first fault in the threshold or the trees of stage number `index`.
std::optional<Fault> find_fault(const Stage& stage, int index, int64_t feature_count);

/// The smallest window that holds the feature, as far as int can tell.
Size reach(const Feature& feature, FeatureKind kind);

}  // namespace haarrier
