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

  /// The image's box for the window at (x, y). Rounding may push it past the edge.
  Rect to_image(int x, int y) const;
};

inline constexpr int kMostLevels = 10000;

/// Replaces `layers` with those that OpenCV scans, largest first. Throws Error past kMostLevels.
void plan_pyramid(const Cascade& cascade, Size image, const DetectOptions& options,
                  std::vector<Layer>& layers);

}  // namespace haarrier
