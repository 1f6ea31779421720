#pragma once
#include <cstdint>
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
  /// With `takes_alpha`, it keeps the opacity: the last of 2 or 4 channels.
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
  const uint8_t* split_off_alpha(int y, int channels, const uint8_t* pixels);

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

}  // namespace haarrier
