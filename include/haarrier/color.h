#pragma once
#include <cstddef>
#include <cstdint>

#include "haarrier/image.h"

namespace haarrier {

enum class ChannelOrder { rgb, bgr };

/// Borrowed 8-bit colour pixels in any layout. Strides are in bytes, and may be negative.
/// For a cv::Mat: `ColorView{mat.data, mat.cols, mat.rows, ptrdiff_t(mat.step), ChannelOrder::bgr}`.
struct ColorView {
  const uint8_t* pixels = nullptr;  ///< The first channel of the top-left pixel.
  int width = 0;
  int height = 0;
  ptrdiff_t stride = 0;  ///< From one row to the next.
  ChannelOrder order = ChannelOrder::rgb;
  ptrdiff_t pixel_stride = 3;    ///< 4 passes over an alpha channel.
  ptrdiff_t channel_stride = 1;  ///< 0 reads grey pixels.
};

/// Grey exactly as OpenCV's cvtColor makes it.
GrayImage copy_as_gray(const ColorView& image);
RgbImage copy_as_rgb(const ColorView& image);

}  // namespace haarrier
