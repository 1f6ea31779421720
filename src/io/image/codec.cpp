#include "io/image/codec.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "haarrier/error.h"
#include "io/text.h"

namespace haarrier {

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
