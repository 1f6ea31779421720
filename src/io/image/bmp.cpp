#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "image/color.h"
#include "io/bytes.h"
#include "io/image/codec.h"

namespace haarrier {
namespace {

constexpr uint32_t kFileHeaderSize = 14;
constexpr uint32_t kOs2HeaderSize = 12;
constexpr uint32_t kWindowsHeaderSize = 40;

enum Compression : uint32_t { kNone, kRuns8, kRuns4, kBitFields };

size_t padded_row_bytes(int width, int bits) { return (static_cast<size_t>(width) * bits + 31) / 32 * 4; }

/// Pixel `x` of a row that has 1, 2, 4 or 8 `bits` for each.
uint8_t packed_index(const uint8_t* row, int x, int bits) {
  return (row[x * bits / 8] >> (8 - bits - x * bits % 8)) & ((1 << bits) - 1);
}

class BmpReader {
 public:
  explicit BmpReader(std::string_view bytes) : bytes_(bytes), pixels_at_(number(10, 4)) {
    const uint32_t header_size = number(kFileHeaderSize, 4);
    const bool os2 = header_size == kOs2HeaderSize;
    if (!os2 && header_size < kWindowsHeaderSize) fail_to_decode("BMP", "its header is of an unknown kind");
    const int64_t height = static_cast<int32_t>(os2 ? number(20, 2) : number(22, 4));
    size_ = checked_size(number(18, os2 ? 2 : 4), std::abs(height));
    top_down_ = height < 0;
    bits_ = number(os2 ? 24 : 28, 2);
    compression_ = os2 ? kNone : number(30, 4);
    if (!is_known_layout()) fail_to_decode("BMP", "its depth or compression is of an unknown kind");

    if (bits_ <= 8) {
      const uint32_t used = os2 ? 0 : number(46, 4);
      const uint32_t colors = used > 0 && used <= 256 ? used : 1 << bits_;
      for (uint32_t i = 0; i < colors; ++i) {
        const uint8_t* bgr = span(uint64_t{kFileHeaderSize} + header_size + i * (os2 ? 3 : 4), 3);
        palette_[i] = {bgr[2], bgr[1], bgr[0]};
      }
    } else if (compression_ == kBitFields) {
      for (int c = 0; c < 3; ++c) masks_[c] = number(kFileHeaderSize + kWindowsHeaderSize + 4 * c, 4);
    } else if (bits_ == 16) {
      masks_ = {0x7c00, 0x03e0, 0x001f};
    }
  }

  ImageHeader header() const { return {size_}; }

  void decode(Canvas& canvas) const {
    const bool has_runs = compression_ == kRuns8 || compression_ == kRuns4;
    const std::vector<uint8_t> expanded = has_runs ? expand_runs() : std::vector<uint8_t>();
    const size_t stride = has_runs ? size_.width : padded_row_bytes(size_.width, bits_);
    const uint8_t* rows = has_runs ? expanded.data() : span(pixels_at_, uint64_t{stride} * size_.height);
    canvas.start(header());
    for (int y = 0; y < size_.height; ++y) {
      const uint8_t* row = rows + (top_down_ ? y : size_.height - 1 - y) * stride;
      if (canvas.is_gray() && bits_ >= 24 && compression_ == kNone) {
        bgr_to_gray(row, bits_ / 8, size_.width, canvas.begin_row(y, 1));
      } else {
        convert_row(row, has_runs ? 8 : bits_, canvas.begin_row(y, 3));
      }
      canvas.end_row();
    }
  }

 private:
  const uint8_t* span(uint64_t offset, uint64_t size) const {
    if (offset + size > bytes_.size()) fail_cut_off();
    return unsigned_data(bytes_) + offset;
  }
  uint32_t number(uint64_t offset, int size) const { return load_little_endian(span(offset, size), size); }

  bool is_known_layout() const {
    if (compression_ == kRuns8) return bits_ == 8;
    if (compression_ == kRuns4) return bits_ == 4;
    if (compression_ == kBitFields) return bits_ == 16 || bits_ == 32;
    return compression_ == kNone && (bits_ == 24 || (bits_ <= 32 && std::has_single_bit<unsigned>(bits_)));
  }

  void convert_row(const uint8_t* row, int bits, uint8_t* rgb) const {
    const int width = size_.width;
    if (bits <= 8) {
      for (int x = 0; x < width; ++x)
        std::copy_n(palette_[packed_index(row, x, bits)].data(), 3, rgb + 3 * x);
    } else if (bits != 16 && compression_ == kNone) {
      for (int x = 0; x < width; ++x, row += bits / 8) std::reverse_copy(row, row + 3, rgb + 3 * x);
    } else {
      for (int x = 0; x < width; ++x, row += bits / 8) {
        const uint64_t pixel = load_little_endian(row, bits / 8);
        for (const uint32_t mask : masks_) *rgb++ = (pixel & mask) << 8 >> std::bit_width(mask);
      }
    }
  }

  /// A palette index for each pixel, in the file's order of rows.
  std::vector<uint8_t> expand_runs() const {
    enum Escape { kEndOfRow, kEndOfImage, kSkip };
    std::vector<uint8_t> indices(static_cast<size_t>(size_.width) * size_.height);
    int64_t x = 0;
    int64_t y = 0;
    const auto put = [&](uint8_t index) {
      if (x < size_.width) indices[y * size_.width + x++] = index;
    };
    for (uint64_t at = pixels_at_; y < size_.height;) {
      const uint8_t* code = span(at, 2);
      at += 2;
      if (code[0] > 0) {
        for (int i = 0; i < code[0]; ++i) put(packed_index(code + 1, i % (8 / bits_), bits_));
      } else if (code[1] == kEndOfRow) {
        x = 0;
        ++y;
      } else if (code[1] == kEndOfImage) {
        break;
      } else if (code[1] == kSkip) {
        x += number(at++, 1);
        y += number(at++, 1);
      } else {
        const int size = (code[1] * bits_ + 15) / 16 * 2;
        const uint8_t* literal = span(at, size);
        for (int i = 0; i < code[1]; ++i) put(packed_index(literal, i, bits_));
        at += size;
      }
    }
    return indices;
  }

  std::string_view bytes_;
  uint32_t pixels_at_;
  Size size_;
  bool top_down_;
  int bits_;
  uint32_t compression_;
  std::array<std::array<uint8_t, 3>, 256> palette_{};
  std::array<uint32_t, 3> masks_{};
};

std::string encode(const PixelRows& image) {
  const uint32_t colors = image.channels == 1 ? 256 : 0;
  const uint32_t pixels_at = kFileHeaderSize + kWindowsHeaderSize + 4 * colors;
  const size_t stride = padded_row_bytes(image.size.width, 8 * image.channels);
  const size_t file_size = pixels_at + stride * image.size.height;
  std::string bytes = "BM";
  const auto put = [&](uint32_t value, int size = 4) { append_little_endian(bytes, value, size); };
  put(file_size);
  put(0);
  put(pixels_at);
  put(kWindowsHeaderSize);
  put(image.size.width);
  put(image.size.height);
  put(/*planes*/ 1, 2);
  put(8 * image.channels, 2);
  bytes.resize(kFileHeaderSize + kWindowsHeaderSize);  // The other fields may be 0.
  for (uint32_t gray = 0; gray < colors; ++gray) put(gray * 0x010101);

  bytes.resize(file_size);
  for (int y = 0; y < image.size.height; ++y) {
    const uint8_t* in = image.row(image.size.height - 1 - y);
    char* out = &bytes[pixels_at + y * stride];
    for (size_t i = 0; i < image.row_bytes(); i += image.channels) {
      std::reverse_copy(in + i, in + i + image.channels, out + i);
    }
  }
  return bytes;
}

// Two letters alone would also match a list that starts with "BMW.jpg", so look at the header's size too.
bool recognises(std::string_view bytes) {
  return bytes.starts_with("BM") && bytes.size() >= 18 &&
         load_little_endian(unsigned_data(bytes) + kFileHeaderSize, 4) < 256;
}

}  // namespace

const Codec kBmp = {
    recognises,
    [](std::string_view bytes) { return BmpReader(bytes).header(); },
    [](std::string_view bytes, Canvas& canvas) { BmpReader(bytes).decode(canvas); },
    encode,
};

}  // namespace haarrier
