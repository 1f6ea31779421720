#include <fmt/format.h>

#include <algorithm>

#include "io/bytes.h"
#include "io/image/codec.h"
#include "io/text.h"

namespace haarrier {
namespace {

bool recognises(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' && is_space(bytes[2]);
}

/// P1 to P3 are bits, grey and colour as text; P4 to P6 are the same as bytes.
class PnmReader {
 public:
  explicit PnmReader(std::string_view bytes)
      : unread_(bytes.substr(2)),
        is_text_(bytes[1] <= '3'),
        is_bitmap_(bytes[1] == '1' || bytes[1] == '4'),
        channels_(bytes[1] == '3' || bytes[1] == '6' ? 3 : 1) {
    const int width = take_number();
    size_ = checked_size(width, take_number());
    if (!is_bitmap_) white_ = take_number();
    if (white_ < 1 || white_ > 65535) fail_to_decode("PNM", "its maximum value is not from 1 to 65535");
    if (!is_text_) take_bytes(1);
  }

  ImageHeader header() const { return {size_}; }

  // As in OpenCV, only text of up to 8 bits is scaled by its maximum value.
  void decode(Canvas& canvas) {
    canvas.start(header());
    const int count = size_.width * channels_;
    for (int y = 0; y < size_.height; ++y) {
      if (!is_text_ && !is_bitmap_ && white_ <= 255) {
        canvas.put_row(y, channels_, take_bytes(count));
        continue;
      }
      uint8_t* row = canvas.begin_row(y, channels_);
      if (is_text_) {
        std::generate_n(row, count, [&] { return take_text_sample(); });
      } else if (is_bitmap_) {
        const uint8_t* bits = take_bytes((count + 7) / 8);
        for (int x = 0; x < count; ++x) row[x] = bits[x / 8] & (128 >> x % 8) ? 0 : 255;
      } else {
        const uint8_t* big_endian = take_bytes(2 * count);
        for (int x = 0; x < count; ++x) row[x] = big_endian[2 * x];
      }
      canvas.end_row();
    }
  }

 private:
  const uint8_t* take_bytes(size_t count) {
    if (count > unread_.size()) fail_cut_off();
    unread_.remove_prefix(count);
    return unsigned_data(unread_) - count;
  }

  int take_number(int most_digits = 9) {
    while (!unread_.empty() && (is_space(unread_[0]) || unread_[0] == '#')) {
      take_bytes(unread_[0] == '#' ? unread_.find_first_of("\r\n") : 1);
    }
    if (unread_.empty()) fail_cut_off();
    if (!is_digit(unread_[0])) fail_to_decode("PNM", "it has other text where a number belongs");
    int value = 0;
    while (most_digits-- > 0 && !unread_.empty() && is_digit(unread_[0])) {
      value = 10 * value + (*take_bytes(1) - '0');
    }
    return value;
  }

  uint8_t take_text_sample() {
    if (is_bitmap_) return take_number(1) ? 0 : 255;
    const int value = std::min(take_number(), white_);
    return white_ > 255 ? value >> 8 : value * 255 / white_;
  }

  std::string_view unread_;
  bool is_text_;
  bool is_bitmap_;
  int channels_;
  Size size_;
  int white_ = 1;
};

std::string encode(const PixelRows& image) {
  std::string bytes =
      fmt::format("P{}\n{} {}\n255\n", image.channels == 1 ? 5 : 6, image.size.width, image.size.height);
  for (int y = 0; y < image.size.height; ++y) {
    bytes.append(reinterpret_cast<const char*>(image.row(y)), image.row_bytes());
  }
  return bytes;
}

}  // namespace

const Codec kPnm = {
    recognises,
    [](std::string_view bytes) { return PnmReader(bytes).header(); },
    [](std::string_view bytes, Canvas& canvas) { PnmReader(bytes).decode(canvas); },
    encode,
};

}  // namespace haarrier
