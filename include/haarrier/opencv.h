#pragma once
#include <span>
#include <vector>

#include "haarrier/detector.h"

// The two other functions that programs for OpenCV's cascades call, with the same results.
namespace haarrier {

/// equalizeHist. `out` receives as many pixels, without padding; it may be the image's own.
void equalize_histogram(GrayView image, uint8_t* out);
GrayImage equalize_histogram(GrayView image);

/// groupRectangles: the mean of each cluster of more than `min_neighbors` boxes whose edges differ by at most
/// `tolerance` of their size. Throws Error if a size or the tolerance is negative, or a number is huge.
std::vector<Detection> group_rectangles(std::span<const Rect> boxes, int min_neighbors,
                                        double tolerance = 0.2);

}  // namespace haarrier
