#pragma once
#include "haarrier/image.h"

namespace haarrier {

/// Where a patch lies in an image: its middle, and the steps to its next column and next row. A pixel's own
/// middle is at a half.
struct Placement {
  double x = 0;
  double y = 0;
  double column_dx = 1;
  double column_dy = 0;
  double row_dx = 0;
  double row_dy = 1;
};

/// The placement that stretches a patch of `size` over `box`.
Placement place_over(const Box& box, Size size);

/// The placement turned clockwise about its middle.
Placement turned(const Placement& placement, double degrees);

/// Fills `out`, row by row, by bilinear sampling without smoothing, as the detector's pyramid does.
/// Beyond the image its edge repeats.
void warp(GrayView image, const Placement& placement, Size size, uint8_t* out);

}  // namespace haarrier
