#pragma once
#include "io/image/codec.h"

// The PNG that photos come in: bytes for samples, no palette, no interlacing. libpng cannot use libdeflate,
// which is twice as fast as its zlib.
namespace haarrier {

/// Fills a canvas that was started. False if the file is huge or in any way irregular: libpng then decides.
bool decode_plain_png(std::string_view bytes, int channels, Canvas& canvas);

std::string encode_plain_png(const PixelRows& image);

}  // namespace haarrier
