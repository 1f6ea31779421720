#pragma once
#include <vector>

#include "haarrier/detector.h"

namespace haarrier {

/// The image at one scale, and the windows that one cascade visits on it.
struct Layer {
  int level = 0;  ///< The scale is the scale factor to this power.
  float scale = 1;
  Size size;
  Size box;        ///< The window, in the image's pixels.
  int step = 1;    ///< Pixels between windows, on both axes.
  Size positions;  ///< Windows begin left of and above this.
  int margin = 0;  ///< The layer's edge is drawn out this far, and windows count their position from there.
  bool skips = true;  ///< As OpenCV does, jump over the window after one that fails the first stage.

  /// The image's box for the window at (x, y). Rounding may push it past the edge.
  Rect to_image(int x, int y) const;
};

inline constexpr int kMostLevels = 10000;

/// The cascade's extras, if it has any and the options let them count.
inline const Extras* extras_in_use(const Cascade& cascade, const DetectOptions& options) {
  return cascade.extras && options.grouping == Grouping::score ? &*cascade.extras : nullptr;
}

/// Replaces `layers` with those to scan, largest first: without extras, exactly OpenCV's. Throws Error past
/// kMostLevels.
void plan_pyramid(const Cascade& cascade, Size image, const DetectOptions& options,
                  std::vector<Layer>& layers);

}  // namespace haarrier
