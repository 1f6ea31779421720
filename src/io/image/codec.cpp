#include "io/image/codec.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "haarrier/error.h"
#include "image/color.h"
#include "io/text.h"

namespace haarrier {

void Canvas::start(const ImageHeader& header) {
  header_ = header;
  pixels_.reserve(static_cast<size_t>(header.size.width) * header.size.height * channels_);
  scratch_.resize(4 * header.size.width);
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

void Canvas::put_row_with_alpha(int y, int channels, const uint8_t* pixels) {
  const size_t width = header_.size.width;
  alpha_.resize(std::max(alpha_.size(), (y + 1) * width));
  std::vector<uint8_t> colors;
  for (size_t x = 0; x < width; ++x, pixels += channels) {
    colors.insert(colors.end(), pixels, pixels + channels - 1);
    alpha_[y * width + x] = pixels[channels - 1];
  }
  put_row(y, channels - 1, colors.data());
}

void Canvas::put_row(int y, int channels, const uint8_t* pixels) {
  if (channels % 2 == 0) return put_row_with_alpha(y, channels, pixels);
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

const Codec* codec_for_name(std::string_view file_name) {
  static constexpr std::pair<std::string_view, const Codec*> kExtensions[] = {
      {".jpg", &kJpeg}, {".jpeg", &kJpeg}, {".jpe", &kJpeg},  {".jfif", &kJpeg}, {".png", &kPng},
      {".bmp", &kBmp},  {".dib", &kBmp},   {".pbm", &kPnm},   {".pgm", &kPnm},   {".ppm", &kPnm},
      {".pnm", &kPnm},  {".tif", &kTiff},  {".tiff", &kTiff}, {".webp", &kWebp}};
  const std::string own = lower_case(file_name.substr(std::min(file_name.rfind('.'), file_name.size())));
  for (const auto& [extension, codec] : kExtensions) {
    if (own == extension) return codec;
  }
  return nullptr;
}

const Codec* codec_for_content(std::string_view bytes) {
  for (const Codec* codec : {&kJpeg, &kPng, &kBmp, &kPnm, &kTiff, &kWebp, &kGif}) {
    if (codec->recognises(bytes)) return codec;
  }
  return nullptr;
}

const Codec& codec_to_read(std::string_view bytes) {
  if (const Codec* codec = codec_for_content(bytes)) return *codec;
  refuse_placeholder(bytes, "an image");
  throw Error("", "is not a JPEG, PNG, BMP, GIF, PNM, TIFF or WebP image", "convert it to one of these");
}

Size checked_size(int64_t width, int64_t height) {
  constexpr int64_t kLongestSide = 1'000'000;
  constexpr int64_t kMostPixels = 1 << 30;
  if (width <= 0 || height <= 0) {
    throw Error("", fmt::format("its header gives a size of {}x{}", width, height), "replace the image");
  }
  if (width > kLongestSide || height > kLongestSide || width * height > kMostPixels) {
    throw Error("",
                fmt::format("is {}x{}, above the limit of {} megapixels and {} a side", width, height,
                            kMostPixels / 1'000'000, kLongestSide),
                "shrink the image or cut it into tiles");
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

void fail_cut_off() { throw Error("", "the image is cut off", "copy or download it again"); }

void fail_to_decode(std::string_view format, std::string_view detail) {
  throw Error("", fmt::format("cannot decode this {} image: {}", format, detail),
              "copy it again, or save it as PNG from a program that opens it");
}

void fail_to_encode(std::string_view format, std::string_view detail) {
  throw Error("", fmt::format("cannot encode the image as {}: {}", format, detail), "choose another format");
}

}  // namespace haarrier
