#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "haarrier/geometry.h"
#include "io/image/canvas.h"

namespace haarrier {

/// Borrowed grey or RGB pixels to encode.
struct PixelRows {
  const uint8_t* pixels;
  Size size;
  int channels;
  size_t stride;
  int quality = 95;  ///< For JPEG.

  const uint8_t* row(int y) const { return pixels + y * stride; }
  size_t row_bytes() const { return static_cast<size_t>(size.width) * channels; }
};

/// One image format. Its errors name no file.
struct Codec {
  bool (*recognises)(std::string_view bytes);
  ImageHeader (*read_header)(std::string_view bytes);
  void (*decode)(std::string_view bytes, Canvas& canvas);
  std::string (*encode)(const PixelRows& image);  ///< Null for GIF, which no name stands for.
};

extern const Codec kBmp, kGif, kJpeg, kPng, kPnm, kTiff, kWebp;

/// The codec for a file name's extension, in any letter case; null if there is none.
const Codec* codec_for_name(std::string_view file_name);
/// The codec that recognises a file's first bytes; null if there is none.
const Codec* codec_for_content(std::string_view bytes);
/// The same, but throws Error, saying what the bytes are, if there is none.
const Codec& codec_to_read(std::string_view bytes);

/// Throws Error unless the size is positive and within the limits.
Size checked_size(int64_t width, int64_t height);
[[noreturn]] void fail_cut_off();
[[noreturn]] void fail_to_decode(std::string_view format, std::string_view detail);
[[noreturn]] void fail_to_encode(std::string_view format, std::string_view detail);

}  // namespace haarrier
