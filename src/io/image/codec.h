#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

struct ImageHeader {
  Size size;            ///< As stored.
  int orientation = 1;  ///< EXIF's, from 1 (upright) to 8.
};

/// Receives a decoder's rows, and keeps them as grey or as RGB.
class Canvas {
 public:
  /// With `takes_luminance`, a decoder may give a format's own grey in place of its colours.
  /// With `takes_alpha`, it may give 2 or 4 channels, of which the last is the opacity.
  Canvas(int channels, bool takes_luminance, bool takes_alpha = false)
      : channels_(channels), takes_luminance_(takes_luminance), takes_alpha_(takes_alpha) {}

  bool is_gray() const { return channels_ == 1; }
  bool takes_luminance() const { return takes_luminance_; }
  bool takes_alpha() const { return takes_alpha_; }
  const ImageHeader& header() const { return header_; }

  void start(const ImageHeader& header);
  /// Where to decode row `y` with 1 to 4 `channels`: its final place, if it needs no conversion.
  uint8_t* begin_row(int y, int channels);
  /// Keeps the row that was begun last.
  void end_row();
  void put_row(int y, int channels, const uint8_t* pixels);

  std::vector<uint8_t> take_pixels() { return std::move(pixels_); }
  /// Empty if the decoder gave none.
  std::vector<uint8_t> take_alpha() { return std::move(alpha_); }

 private:
  uint8_t* row(int y);
  void put_row_with_alpha(int y, int channels, const uint8_t* pixels);

  int channels_;
  bool takes_luminance_;
  bool takes_alpha_;
  ImageHeader header_;
  std::vector<uint8_t> pixels_;
  std::vector<uint8_t> alpha_;
  std::vector<uint8_t> scratch_;
  int unconverted_row_ = -1;
  int unconverted_channels_ = 0;
};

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
