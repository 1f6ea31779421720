#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include <memory>

#include "haarrier/image.h"
#include "io/bytes.h"
#include "io/image/codec.h"
#include "io/image/orientation.h"
#include "io/owned.h"

namespace haarrier {
namespace {

bool recognises(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

ImageHeader read_header(std::string_view bytes) {
  const WebPData data{unsigned_data(bytes), bytes.size()};
  if (load_little_endian(data.bytes + 4, 4) > bytes.size() - 8) fail_cut_off();
  const Owned<WebPDemuxer> chunks(WebPDemux(&data), WebPDemuxDelete);
  if (!chunks) fail_to_decode("WebP", "its header is damaged");
  if (WebPDemuxGetI(chunks.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) {
    fail_to_decode("WebP", "it is an animation");
  }
  ImageHeader header{checked_size(WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_WIDTH),
                                  WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_HEIGHT))};
  if (WebPChunkIterator exif; WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif)) {
    header.orientation = exif_orientation(exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
  }
  return header;
}

using WebpBuffer = std::unique_ptr<uint8_t, void (*)(void*)>;

void decode(std::string_view bytes, Canvas& canvas) {
  canvas.start(read_header(bytes));
  Size size;
  const size_t channels = canvas.takes_alpha() ? 4 : 3;
  const auto decoder = canvas.takes_alpha() ? WebPDecodeRGBA : WebPDecodeRGB;
  const WebpBuffer rgb(decoder(unsigned_data(bytes), bytes.size(), &size.width, &size.height), WebPFree);
  if (!rgb || size != canvas.header().size) fail_to_decode("WebP", "its pixels are damaged");
  for (int y = 0; y < size.height; ++y) canvas.put_row(y, channels, rgb.get() + channels * size.width * y);
}

std::string encode(const PixelRows& image) {
  if (image.channels == 1) {
    const RgbImage rgb = to_rgb({image.pixels, image.size.width, image.size.height, image.stride});
    return encode({rgb.pixels.data(), rgb.size(), 3, rgb.stride()});
  }
  uint8_t* bytes = nullptr;
  const size_t size =
      WebPEncodeLosslessRGB(image.pixels, image.size.width, image.size.height, image.stride, &bytes);
  const WebpBuffer owner(bytes, WebPFree);
  if (size == 0) fail_to_encode("WebP", "it holds at most 16383 pixels a side");
  return {bytes, bytes + size};
}

}  // namespace

const Codec kWebp = {recognises, read_header, decode, encode};

}  // namespace haarrier
