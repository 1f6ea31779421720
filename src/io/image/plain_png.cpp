#include "io/image/plain_png.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "base/buffer.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/owned.h"

namespace haarrier {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
constexpr size_t kChunkFrame = 12;  // Its length, type and checksum.

/// Each row starts with one of these, which says how its bytes are predicted.
enum Filter : uint8_t { kNone, kLeft, kUp, kAverage, kPaeth };

/// The IDAT chunks, joined; empty unless every chunk is sound.
std::string packed_rows(std::string_view bytes) {
  std::string packed;
  packed.reserve(bytes.size());
  for (bytes.remove_prefix(kSignature.size()); bytes.size() >= kChunkFrame;) {
    const uint8_t* chunk = unsigned_data(bytes);
    const size_t size = load_big_endian(chunk, 4);
    if (size > bytes.size() - kChunkFrame) break;
    if (checksum_of(chunk + 4, 4 + size) != load_big_endian(chunk + 8 + size, 4)) break;
    if (bytes.substr(4, 4) == "IEND") return packed;
    if (bytes.substr(4, 4) == "IDAT") packed += bytes.substr(8, size);
    bytes.remove_prefix(kChunkFrame + size);
  }
  return {};
}

// A pixel waits for the one before it, so only its channels can be done at once. Every processor has vectors
// that narrow, which spares a choice among instruction sets.
using Samples = int16_t __attribute__((vector_size(16)));
using Bytes = uint8_t __attribute__((vector_size(8)));

Samples load_pixel(const uint8_t* pixel) {
  Bytes bytes;
  std::memcpy(&bytes, pixel, sizeof bytes);
  return __builtin_convertvector(bytes, Samples);
}

// Whichever of the three is nearest to left + up - corner.
Samples paeth(Samples left, Samples up, Samples corner) {
  const Samples low = left < up ? left : up;
  const Samples high = left < up ? up : left;
  const Samples pivot = 3 * corner - up - left;
  const Samples low_or_corner = high > pivot ? corner : low;
  return pivot > low ? low_or_corner : high;
}

/// Reads up to seven bytes past the row's end.
template <int Channels, typename Predict>
void add_predictions(uint8_t* row, const uint8_t* above, size_t size, const Predict& predict) {
  Samples left{};
  Samples corner{};
  for (size_t x = 0; x < size; x += Channels) {
    const Samples up = load_pixel(above + x);
    left = (load_pixel(row + x) + predict(left, up, corner)) & 255;
    corner = up;
    const Bytes bytes = __builtin_convertvector(left, Bytes);
    std::memcpy(row + x, &bytes, Channels);
  }
}

template <int Channels>
void undo_filter(uint8_t filter, uint8_t* row, const uint8_t* above, size_t size) {
  const auto add = [&](const auto& predict) { add_predictions<Channels>(row, above, size, predict); };
  if (filter == kLeft) add([](Samples left, Samples, Samples) { return left; });
  if (filter == kUp) std::transform(row, row + size, above, row, std::plus());
  if (filter == kAverage) add([](Samples left, Samples up, Samples) { return (left + up) >> 1; });
  if (filter == kPaeth) add([](Samples left, Samples up, Samples corner) { return paeth(left, up, corner); });
}

void append_chunk(std::string& bytes, std::string_view type, std::string_view data) {
  append_big_endian(bytes, data.size(), 4);
  bytes.append(type).append(data);
  append_big_endian(bytes, checksum_of(data.data(), data.size(), checksum_of(type.data(), type.size())), 4);
}

}  // namespace

bool decode_plain_png(std::string_view bytes, int channels, Canvas& canvas) {
  constexpr size_t kMostBytes = size_t{128} << 20;  // All rows are held at once.
  constexpr std::array kUndoFilter = {undo_filter<1>, undo_filter<2>, undo_filter<3>, undo_filter<4>};
  const auto [width, height] = canvas.header().size;
  const size_t stride = 1 + static_cast<size_t>(width) * channels;
  if (stride * height > kMostBytes) return false;

  const std::string packed = packed_rows(bytes);
  Buffer<uint8_t> rows(stride * (height + 1));
  std::fill_n(rows.data(), stride, 0);  // What lies above the first.
  const auto unpacker = own(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(unpacker.get(), packed.data(), packed.size(), &rows[stride], stride * height,
                                 nullptr) != LIBDEFLATE_SUCCESS)
    return false;
  for (int y = 0; y < height; ++y) {
    uint8_t* row = &rows[(y + 1) * stride + 1];
    if (row[-1] > kPaeth) return false;
    kUndoFilter[channels - 1](row[-1], row, row - stride, stride - 1);
    canvas.put_row(y, channels, row);
  }
  return true;
}

std::string encode_plain_png(const PixelRows& image) {
  const size_t stride = 1 + image.row_bytes();
  const size_t size = stride * image.size.height;
  Buffer<uint8_t> rows(size);
  // On photos, the row above predicts about as well as the best choice for each row, and costs nothing.
  rows[0] = kNone;
  std::copy_n(image.row(0), image.row_bytes(), &rows[1]);
  for (int y = 1; y < image.size.height; ++y) {
    rows[y * stride] = kUp;
    std::transform(image.row(y), image.row(y) + image.row_bytes(), image.row(y - 1), &rows[y * stride + 1],
                   std::minus());
  }
  const auto packer = own(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const size_t room = libdeflate_zlib_compress_bound(packer.get(), size);
  Buffer<char> buffer(room);
  const std::string_view packed(
      buffer.data(), libdeflate_zlib_compress(packer.get(), rows.data(), size, buffer.data(), room));

  std::string header;
  append_big_endian(header, image.size.width, 4);
  append_big_endian(header, image.size.height, 4);
  header += {/*bits*/ 8, /*grey or colour*/ static_cast<char>(image.channels - 1), 0, 0, 0};
  constexpr size_t kLargestChunk = size_t{1} << 20;
  std::string bytes(kSignature);
  bytes.reserve(packed.size() + packed.size() / 1000 + 100);
  append_chunk(bytes, "IHDR", header);
  for (size_t at = 0; at < packed.size(); at += kLargestChunk)
    append_chunk(bytes, "IDAT", packed.substr(at, kLargestChunk));
  append_chunk(bytes, "IEND", "");
  return bytes;
}

}  // namespace haarrier
