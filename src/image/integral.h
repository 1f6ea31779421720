#pragma once
#include <cstddef>
#include <cstdint>

namespace haarrier {

// Integral images, a row at a time. All sums wrap modulo 2^32, which cancels in differences.
// A row of `width` pixels gives `width` + 1 entries. Every array is read or written in whole vectors, so it
// needs kVectorBytes items of slack.

/// out[x] = above[x] + the sum of the pixels left of x.
void integrate_row(const uint8_t* pixels, int width, const uint32_t* above, uint32_t* out);

/// The row `out` of a 45-degree integral, from the same row of the upright one, `sums`. Both tables have two
/// rows above these, `stride` apart. Its first two rows and its edges may hold anything: that cancels.
void integrate_tilted_row(const uint32_t* sums, int width, size_t stride, uint32_t* out);

/// Slides sums of squares down a row: columns[x] += entering[x]^2 - leaving[x]^2.
void slide_squares(const uint8_t* entering, const uint8_t* leaving, int width, uint32_t* columns);

/// out[x] = the sum of the values left of x.
void running_sum(const uint32_t* values, int width, uint32_t* out);

inline constexpr int kGradientBins = 9;

/// Integrates gradient magnitudes, times `gain` and rounded, into ten tables that lie `table_stride` apart:
/// one for each orientation, then their total. The pixels on all four sides of the row must be readable.
void integrate_gradient_row(const uint8_t* pixels, size_t pixel_stride, int width, float gain,
                            const uint32_t* above, uint32_t* out, size_t table_stride);

}  // namespace haarrier
