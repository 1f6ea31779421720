#pragma once
#include <cstddef>
#include <cstdint>

namespace haarrier {

/// Converts `count` interleaved red, green and blue pixels, exactly as OpenCV's cvtColor does.
void rgb_to_gray(const uint8_t* rgb, size_t count, uint8_t* gray);
/// The same from blue, green and red, in pixels of `pixel_bytes`.
void bgr_to_gray(const uint8_t* bgr, int pixel_bytes, size_t count, uint8_t* gray);

}  // namespace haarrier
