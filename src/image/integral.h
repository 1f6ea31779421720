#pragma once
#include "haarrier/image.h"

namespace haarrier {

// Integral images, a few rows at a time. All sums wrap modulo 2^32, which cancels in differences.
// A row of `width` pixels gives `width` + 1 entries. Every array is read or written in whole vectors, so it
// needs kVectorBytes items of slack.

/// Some rows of an image, and the table that they go to. Row y of pixels gives the table's row y + 1.
struct IntegralJob {
  GrayView pixels;
  int first;
  int end;
  size_t stride;  ///< Of the tables.
};

/// Each entry is the one above, plus the row's pixels to its left.
void integrate_rows(const IntegralJob& job, uint32_t* table);

/// A 45-degree integral, from the upright one. Its first two rows and its edges may hold anything: that
/// cancels.
void integrate_tilted_rows(const IntegralJob& job, const uint32_t* upright, uint32_t* table);

/// Slides a band of `height` rows down the image, keeping its columns' sums of squares, which start at 0.
/// Each `step`-th row of the table gets the running sum of those for the band just below it.
void integrate_squares(const IntegralJob& job, int height, int step, uint32_t* columns, uint32_t* table);

inline constexpr int kGradientBins = 9;

/// Integrates gradient magnitudes, times `gain` and rounded, into ten tables that lie `table_stride` apart:
/// one for each orientation, then their total. The pixels on all four sides of the row must be readable.
void integrate_gradient_row(const uint8_t* pixels, size_t pixel_stride, int width, float gain,
                            const uint32_t* above, uint32_t* out, size_t table_stride);

}  // namespace haarrier
