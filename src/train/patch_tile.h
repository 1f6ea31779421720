#pragma once
#include "detect/tile.h"

namespace haarrier {

/// The tables of a window-sized patch, as the detector would have them. They last until this thread's next
/// call.
const uint32_t* integrate_patch(const TileLayout& layout, FeatureKind kind, bool tilted, GrayView patch);

}  // namespace haarrier
