// Photos from the web are often GIF files under a .jpg name. Only the first frame is read.
#include <algorithm>
#include <array>

#include "io/bytes.h"
#include "io/image/codec.h"

namespace haarrier {
namespace {

constexpr int kMostCodes = 4096;

[[noreturn]] void fail(std::string_view detail) { fail_to_decode("GIF", detail); }

/// Expands LZW codes until they have given `count` palette indices.
std::vector<uint8_t> expand(std::string_view codes, int index_bits, size_t count) {
  // Every code stands for a run that is already in the output.
  struct Run {
    size_t start = 0;
    size_t length = 0;
  };
  std::vector<Run> runs(kMostCodes);
  std::vector<uint8_t> out;
  const int clear = 1 << index_bits;
  int width = index_bits + 1;
  int next = clear + 2;
  Run previous;
  for (size_t bit = 0; out.size() < count;) {
    if (bit + width > 8 * codes.size()) fail_cut_off();
    const int bytes = std::min<size_t>(3, codes.size() - bit / 8);
    const int code =
        (load_little_endian(unsigned_data(codes) + bit / 8, bytes) >> bit % 8) & ((1 << width) - 1);
    bit += width;
    if (code == clear + 1) fail_cut_off();
    if (code == clear) {
      width = index_bits + 1;
      next = clear + 2;
      previous = {};
      continue;
    }
    if (previous.length > 0 && next < kMostCodes) runs[next++] = {previous.start, previous.length + 1};
    if (code >= next) fail("a code is out of range");
    previous = {out.size(), code < clear ? 1 : runs[code].length};
    if (code < clear) out.push_back(code);
    for (size_t i = 0; code > clear && i < previous.length; ++i)
      out.push_back(uint8_t{out[runs[code].start + i]});
    if (next == 1 << width && next < kMostCodes) ++width;
  }
  return out;
}

/// Where row `y` lies among the rows of an interlaced frame.
int interlaced_row(int y, int height) {
  if (y % 8 == 0) return y / 8;
  if (y % 4 == 0) return (height + 7) / 8 + y / 8;
  return y % 2 == 0 ? (height + 3) / 4 + y / 4 : (height + 1) / 2 + y / 2;
}

class GifReader {
 public:
  /// Reads up to the first frame's pixels.
  explicit GifReader(std::string_view bytes) : rest_(bytes) {
    take(6);
    const Size screen{number(2), number(2)};
    const int screen_flags = number(1);
    take(2);
    take_palette(screen_flags);
    for (int block = number(1); block != ','; block = number(1)) {
      if (block != '!') fail("it has no picture");
      take(1);
      take_blocks();
    }
    frame_ = {number(2), number(2), number(2), number(2)};
    const int flags = number(1);
    interlaced_ = flags & 0x40;
    take_palette(flags);
    size_ = checked_size(std::max(screen.width, frame_.right()), std::max(screen.height, frame_.bottom()));
  }

  ImageHeader header() const { return {size_}; }

  void decode(Canvas& canvas) {
    const int index_bits = number(1);
    if (index_bits < 2 || index_bits > 8 || frame_.empty()) fail("its first frame is damaged");
    const size_t width = frame_.width;
    const std::vector<uint8_t> indices = expand(take_blocks(), index_bits, width * frame_.height);
    canvas.start(header());
    std::vector<uint8_t> rgb;
    for (int y = 0; y < size_.height; ++y) {
      rgb.assign(3 * size_.width, 0);
      if (const int row = y - frame_.y; row >= 0 && row < frame_.height) {
        const uint8_t* in = &indices[(interlaced_ ? interlaced_row(row, frame_.height) : row) * width];
        for (size_t x = 0; x < width; ++x) std::copy_n(&palette_[3 * in[x]], 3, &rgb[3 * (frame_.x + x)]);
      }
      canvas.put_row(y, 3, rgb.data());
    }
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) fail_cut_off();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  int number(int bytes) { return load_little_endian(unsigned_data(take(bytes)), bytes); }
  void take_palette(int flags) {
    if (flags & 0x80) std::ranges::copy(take(6 << (flags & 7)), palette_.begin());
  }
  std::string take_blocks() {
    std::string data;
    while (const int length = number(1)) data += take(length);
    return data;
  }

  std::string_view rest_;
  std::array<uint8_t, 768> palette_{};
  Size size_;
  Rect frame_;
  bool interlaced_ = false;
};

}  // namespace

const Codec kGif = {
    [](std::string_view bytes) { return bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a"); },
    [](std::string_view bytes) { return GifReader(bytes).header(); },
    [](std::string_view bytes, Canvas& canvas) { GifReader(bytes).decode(canvas); },
    nullptr,
};

}  // namespace haarrier
