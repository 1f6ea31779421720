#pragma once
#include "haarrier/image.h"

namespace haarrier {

/// Writes the part `region` of `source` resized to `size`, to the bit as OpenCV's INTER_LINEAR_EXACT.
/// Where the region overhangs the resized image, its edge repeats. Rows are written in whole vectors, so
/// `stride` must be at least the region's width rounded up to kVectorBytes.
void resize_region(GrayView source, Size size, Rect region, uint8_t* out, size_t stride);

/// A copy of that region.
GrayImage resize(GrayView source, Size size, Rect region);
GrayImage resize(GrayView source, Size size);

}  // namespace haarrier
