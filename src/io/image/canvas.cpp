#include "io/image/canvas.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "image/color.h"

namespace haarrier {

void Canvas::start(const ImageHeader& header) {
  header_ = header;
  scratch_.resize(4 * header.size.width);
  try {
    pixels_.reserve(static_cast<size_t>(header.size.width) * header.size.height * channels_);
  } catch (const std::bad_alloc&) {  // The rows will show whether the file really holds that much.
  }
}

// Grows row by row, so that a header which promises more than the file holds touches no memory.
uint8_t* Canvas::row(int y) {
  const size_t stride = static_cast<size_t>(header_.size.width) * channels_;
  if (pixels_.size() < (y + 1) * stride) pixels_.resize((y + 1) * stride);
  return pixels_.data() + y * stride;
}

uint8_t* Canvas::begin_row(int y, int channels) {
  unconverted_row_ = channels == channels_ ? -1 : y;
  unconverted_channels_ = channels;
  return channels == channels_ ? row(y) : scratch_.data();
}

void Canvas::end_row() {
  if (unconverted_row_ >= 0) put_row(unconverted_row_, unconverted_channels_, scratch_.data());
}

// Returns the colours, in the scratch row, where `pixels` may be too.
const uint8_t* Canvas::split_off_alpha(int y, int channels, const uint8_t* pixels) {
  const size_t width = header_.size.width;
  if (takes_alpha_) {
    alpha_.resize(std::max(alpha_.size(), (y + 1) * width));
    for (size_t x = 0; x < width; ++x) alpha_[y * width + x] = pixels[(x + 1) * channels - 1];
  }
  uint8_t* colors = scratch_.data();
  if (channels == 2) {
    for (size_t x = 0; x < width; ++x) colors[x] = pixels[2 * x];
  } else {
    for (size_t x = 0; x < width; ++x) std::memmove(colors + 3 * x, pixels + 4 * x, 4);
  }
  return colors;
}

void Canvas::put_row(int y, int channels, const uint8_t* pixels) {
  if (channels % 2 == 0) return put_row(y, channels - 1, split_off_alpha(y, channels, pixels));
  const int width = header_.size.width;
  uint8_t* out = row(y);
  if (channels == channels_) {
    std::copy_n(pixels, width * channels, out);
  } else if (channels == 3) {
    rgb_to_gray(pixels, width, out);
  } else {
    for (int x = 0; x < width; ++x) std::fill_n(out + 3 * x, 3, pixels[x]);
  }
}

}  // namespace haarrier
