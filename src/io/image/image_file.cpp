#include "haarrier/image_file.h"

#include <fmt/format.h>

#include "io/file.h"
#include "io/image/alpha.h"
#include "io/image/codec.h"
#include "io/image/header.h"
#include "io/image/orientation.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

void decode_file(const fs::path& path, Canvas& canvas) {
  const std::string bytes = read_file(path);
  try {
    naming_file(path.native(), [&] { codec_to_read(bytes).decode(bytes, canvas); });
  } catch (const std::bad_alloc&) {
    // One such image must not end a batch.
    const Size size = canvas.header().size;
    throw Error(path, fmt::format("there is not enough memory for its {}x{} pixels", size.width, size.height),
                "check that the file is sound, and shrink it");
  }
}

template <int Channels>
Image<Channels> upright_image(const ImageHeader& header, std::vector<uint8_t>&& pixels) {
  Image<Channels> stored;
  stored.width = header.size.width;
  stored.height = header.size.height;
  stored.pixels = std::move(pixels);
  return turn_upright(std::move(stored), header.orientation);
}

template <int Channels>
Image<Channels> read_image(const fs::path& path, bool takes_luminance) {
  Canvas canvas(Channels, takes_luminance);
  decode_file(path, canvas);
  return upright_image<Channels>(canvas.header(), canvas.take_pixels());
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return lower_case(path.native()).ends_with(extension);
}

void write_rows(const fs::path& path, const PixelRows& image) {
  const Codec* codec = codec_for_name(path.native());
  if (!codec || has_extension(path, ".pbm")) {
    throw Error(path, "its extension names no image format that can be written",
                "end the name with .png, .jpg, .bmp, .pgm, .ppm, .tif or .webp");
  }
  if (image.size.width <= 0 || image.size.height <= 0) {
    throw Error(path, "the image to write is empty", "give it at least one pixel");
  }
  write_file(path, naming_file(path.native(), [&] { return codec->encode(image); }), Flush::if_replacing);
}

}  // namespace

GrayImage read_gray(const fs::path& path, GrayDecoding decoding) {
  return read_image<1>(path, decoding == GrayDecoding::fast);
}

RgbImage read_rgb(const fs::path& path) { return read_image<3>(path, false); }

GrayAndAlpha read_gray_and_alpha(const fs::path& path) {
  Canvas canvas(1, /*takes_luminance=*/false, /*takes_alpha=*/true);
  decode_file(path, canvas);
  GrayAndAlpha picture{upright_image<1>(canvas.header(), canvas.take_pixels())};
  std::vector<uint8_t> alpha = canvas.take_alpha();
  if (std::any_of(alpha.begin(), alpha.end(), [](uint8_t opacity) { return opacity < 255; }))
    picture.alpha = upright_image<1>(canvas.header(), std::move(alpha));
  return picture;
}

Size read_image_size(const fs::path& path) {
  const ImageHeader header = read_image_header(path);
  return upright_size(header.size, header.orientation);
}

void write_image(const fs::path& path, const RgbImage& image) {
  if (has_extension(path, ".pgm")) return write_image(path, to_gray(image));
  write_rows(path, {image.pixels.data(), image.size(), 3, image.stride()});
}

void write_image(const fs::path& path, GrayView image) {
  if (has_extension(path, ".ppm")) return write_image(path, to_rgb(image));
  write_rows(path, {image.pixels, image.size(), 1, image.stride});
}

}  // namespace haarrier
