#include "report/pictures.h"

#include "haarrier/report.h"
#include "io/image/codec.h"

namespace haarrier {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) bits |= static_cast<uint8_t>(group[i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string encode_png(const PixelRows& rows) {
  if (rows.size.width <= 0 || rows.size.height <= 0)
    throw Error("", "the image to encode is empty", "give it at least one pixel");
  return kPng.encode(rows);
}

}  // namespace

std::string data_url(GrayView picture) {
  constexpr int kQuality = 80;
  return "data:image/jpeg;base64," +
         base64(kJpeg.encode({picture.pixels, picture.size(), 1, picture.stride, kQuality}));
}

std::string to_png(const RgbImage& image) {
  return encode_png({image.pixels.data(), image.size(), 3, image.stride()});
}

std::string to_png(GrayView image) { return encode_png({image.pixels, image.size(), 1, image.stride}); }

}  // namespace haarrier
