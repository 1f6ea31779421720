#pragma once
#include "haarrier/cascade.h"

namespace haarrier {

/// A cascade that passes every window that the detector looks at, with a sum of 0. It stands in for one
/// that has no stages yet.
inline Cascade open_cascade(FeatureKind kind, Size window) {
  const Tree tree{{Node{}}, {0, 0}};
  return {kind, window, {Feature{{{{{0, 0, 1, 1}, 1}}}}}, {Stage{{tree}, -1}}};
}

}  // namespace haarrier
