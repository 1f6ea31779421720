#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

/// Borrowed 8-bit grey pixels. For a cv::Mat: `GrayView{mat.data, mat.cols, mat.rows, mat.step}`.
struct GrayView {
  const uint8_t* pixels = nullptr;
  int width = 0;
  int height = 0;
  size_t stride = 0;  ///< Bytes from one row to the next.

  Size size() const { return {width, height}; }
  Rect bounds() const { return {0, 0, width, height}; }
  bool empty() const { return width <= 0 || height <= 0; }
  const uint8_t* row(int y) const { return pixels + static_cast<size_t>(y) * stride; }
  /// `rect` must lie within the image.
  GrayView crop(const Rect& rect) const { return {row(rect.y) + rect.x, rect.width, rect.height, stride}; }
};

/// Owned 8-bit pixels, row by row without padding.
template <int Channels>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;

  Image() = default;
  explicit Image(Size size, uint8_t fill = 0)
      : width(size.width), height(size.height), pixels(stride() * size.height, fill) {}

  Size size() const { return {width, height}; }
  size_t stride() const { return static_cast<size_t>(width) * Channels; }
  uint8_t* row(int y) { return pixels.data() + y * stride(); }
  const uint8_t* row(int y) const { return pixels.data() + y * stride(); }
  bool operator==(const Image&) const = default;

  operator GrayView() const requires(Channels == 1) { return {pixels.data(), width, height, stride()}; }
};

using GrayImage = Image<1>;
using RgbImage = Image<3>;

/// Grey exactly as OpenCV's cvtColor makes it.
GrayImage to_gray(const RgbImage& image);
RgbImage to_rgb(GrayView image);

}  // namespace haarrier
