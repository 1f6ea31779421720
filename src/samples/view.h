#pragma once
#include "haarrier/scene.h"

namespace haarrier {

/// Turned, mirrored and inverted, one background is as good as this many.
inline constexpr int kViews = 16;

/// The scene in one of those ways; 0 is as it is, and 1 its mirror image. The most natural come first.
Scene view_of(Scene scene, int view);

}  // namespace haarrier
