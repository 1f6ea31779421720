#pragma once
#include "haarrier/image.h"

namespace haarrier {

/// How a video's numbers stand for colours.
struct YuvCoding {
  bool is_limited = false;  ///< Black is 16 and white is 235.
  bool is_bt709 = false;
};

/// Brings luminance to the full range, several times as fast as ffmpeg would.
void stretch_luma(YuvCoding coding, GrayImage& luma);

/// `luma` is at full range. `chroma` holds the two planes of half its resolution.
void yuv420_to_rgb(const GrayImage& luma, const uint8_t* chroma, YuvCoding coding, RgbImage& image);

}  // namespace haarrier
