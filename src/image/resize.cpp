#include "image/resize.h"

#include <cstring>

#include "base/buffer.h"
#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/resize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

#ifndef HAARRIER_IMAGE_RESIZE_ONCE
#define HAARRIER_IMAGE_RESIZE_ONCE
namespace haarrier {
namespace {

// An output pixel mixes two neighbours on each axis. `weight`, from 0 to 255 of 256, is the second's.
struct Tap {
  int first;
  int second;
  int weight;
};

class Axis {
 public:
  Axis(int source_length, int length)
      : source_length_(source_length), length_(length), ratio_(1 / (1.0 * length / source_length)) {}

  Tap tap(int index) const {
    const double position = ratio_ * (std::clamp(index, 0, length_ - 1) + 0.5) - 0.5;
    // Adding and taking away 2^52 rounds to the nearest whole number, ties to even.
    const auto fixed = static_cast<int64_t>((std::max(position, 0.0) * 256 + 0x1p52) - 0x1p52);
    const int first = static_cast<int>(fixed >> 8);
    if (first >= source_length_ - 1) return {source_length_ - 1, source_length_ - 1, 0};
    const int weight = static_cast<int>(fixed & 255);
    return {first, first + (weight != 0), weight};
  }

  double ratio() const { return ratio_; }

 private:
  int source_length_;
  int length_;
  double ratio_;
};

void resize_plain(GrayView source, Size size, Rect region, uint8_t* out, size_t stride) {
  const Axis across(source.width, size.width);
  const Axis down(source.height, size.height);
  thread_local Buffer<Tap> buffer;
  Tap* columns = buffer.reserve(region.width);
  for (int x = 0; x < region.width; ++x) columns[x] = across.tap(region.x + x);
  for (int y = 0; y < region.height; ++y, out += stride) {
    const Tap rows = down.tap(region.y + y);
    for (int x = 0; x < region.width; ++x) {
      const Tap tap = columns[x];
      const auto mix = [&](const uint8_t* row) {
        return (256 - tap.weight) * row[tap.first] + tap.weight * row[tap.second];
      };
      const int upper = mix(source.row(rows.first));
      const int lower = mix(source.row(rows.second));
      out[x] = ((256 - rows.weight) * upper + rows.weight * lower + 32768) >> 16;
    }
  }
}

// Byte shuffles reach 16 bytes, which hold the pixel pairs of 8 outputs.
constexpr int kBlockBytes = 16;
constexpr int kBlockPixels = 8;

// How to collect each output's two source pixels into the two bytes of its lane. When a block's sources
// lie further apart than one load reaches, it is filled in several passes.
struct ColumnPlan {
  int passes = 1;
  int padded_width = 0;
  Buffer<uint32_t> starts;     // [pass][block]: where the block's 16 bytes begin.
  Buffer<uint16_t> shuffles;   // [pass][pixel]: two byte indices, 0x80 for none.
  Buffer<uint16_t> pair_gain;  // [pixel]: see blend_pair.
  Buffer<uint16_t> high_gain;

  void build(const Axis& axis, int source_width, int first_column, int width) {
    int per_pass = kBlockPixels;
    while (per_pass > 1 && (per_pass - 1) * axis.ratio() > kBlockBytes - 2.01) per_pass /= 2;
    passes = kBlockPixels / per_pass;
    padded_width = round_up(width, kVectorBytes / 2);
    const int blocks = padded_width / kBlockPixels;
    std::fill_n(starts.reserve(passes * blocks), passes * blocks, 0);
    std::fill_n(shuffles.reserve(passes * padded_width), passes * padded_width, 0x8080);
    std::fill_n(pair_gain.reserve(padded_width), padded_width, 0);
    std::fill_n(high_gain.reserve(padded_width), padded_width, 0);
    for (int block = 0, x = 0; x < width; ++block) {
      for (int pass = 0; pass < passes; ++pass) {
        uint32_t& start = starts[pass * blocks + block];
        for (int i = 0; i < per_pass; ++i, ++x) {
          const Tap tap = axis.tap(first_column + x);
          if (i == 0) start = std::min(tap.first, source_width - kBlockBytes);
          shuffles[pass * padded_width + x] = (tap.first - start) | (tap.second - start) << 8;
          pair_gain[x] = 256 - tap.weight;
          high_gain[x] = tap.weight - 256 * (256 - tap.weight);
        }
      }
    }
  }
};

}  // namespace
}  // namespace haarrier
#endif

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS

using Words = hn::ScalableTag<uint16_t>;

// a * low + b * high, from pair = low + 256 * high: pair * a + high * (b - 256 * a), modulo 2^16.
HWY_INLINE hn::Vec<Words> blend_pair(hn::Vec<Words> pair, hn::Vec<Words> pair_gain,
                                     hn::Vec<Words> high_gain) {
  return hn::Add(hn::Mul(pair, pair_gain), hn::Mul(hn::ShiftRight<8>(pair), high_gain));
}

// (upper * a + lower * b + 2^15) >> 16 without leaving 16 bits. The gains are a and b times 256.
HWY_INLINE hn::Vec<Words> blend_rows(hn::Vec<Words> upper, hn::Vec<Words> lower, hn::Vec<Words> upper_gain,
                                     hn::Vec<Words> lower_gain) {
  const auto high = hn::Add(hn::MulHigh(upper, upper_gain), hn::MulHigh(lower, lower_gain));
  const auto carry =
      hn::ShiftRight<15>(hn::AverageRound(hn::Mul(upper, upper_gain), hn::Mul(lower, lower_gain)));
  return hn::ShiftRight<8>(hn::Add(hn::Add(high, carry), hn::Set(Words(), 128)));
}

template <bool OnePass>
HWY_INLINE void resize_row(const ColumnPlan& plan, GrayView source, Tap rows, int width,
                           uint8_t* HWY_RESTRICT out) {
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  const uint8_t* upper_row = source.row(rows.first);
  const uint8_t* lower_row = source.row(rows.second);
  // A gain of 256 would not fit. It occurs only when both rows are the same one, so halve it.
  const int lower_weight = rows.weight == 0 ? 128 : rows.weight;
  const auto upper_gain = hn::Set(d, (256 - lower_weight) << 8);
  const auto lower_gain = hn::Set(d, lower_weight << 8);
  const size_t passes = OnePass ? 1 : plan.passes;
  // In locals, as the compiler must assume that writing bytes changes the plan.
  const uint32_t* all_starts = plan.starts.data();
  const uint16_t* shuffles = plan.shuffles.data();
  const uint16_t* pair_gains = plan.pair_gain.data();
  const uint16_t* high_gains = plan.high_gain.data();
  const size_t pass_stride = plan.padded_width;
  for (size_t x = 0; x < static_cast<size_t>(width); x += hn::Lanes(d)) {
    auto upper = hn::Zero(bytes);
    auto lower = hn::Zero(bytes);
    for (size_t pass = 0, at = x; pass < passes; ++pass, at += pass_stride) {
      const auto shuffle = hn::BitCast(bytes, pinned(hn::Load(d, shuffles + at)));
      const auto starts = read_offsets<hn::MaxLanes(Words()) / kBlockPixels>(all_starts + at / kBlockPixels);
      upper = hn::Or(upper, hn::TableLookupBytesOr0(load_blocks(bytes, upper_row, starts.data()), shuffle));
      lower = hn::Or(lower, hn::TableLookupBytesOr0(load_blocks(bytes, lower_row, starts.data()), shuffle));
    }
    const auto pair_gain = pinned(hn::Load(d, pair_gains + x));
    const auto high_gain = pinned(hn::Load(d, high_gains + x));
    const auto pixels =
        blend_rows(blend_pair(hn::BitCast(d, upper), pair_gain, high_gain),
                   blend_pair(hn::BitCast(d, lower), pair_gain, high_gain), upper_gain, lower_gain);
    const hn::Rebind<uint8_t, Words> narrow;
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(hn::RebindToSigned<Words>(), pixels)), narrow, out + x);
  }
}

void resize_region(GrayView source, Size size, Rect region, uint8_t* out, size_t stride) {
  if (source.width < kBlockBytes) return resize_plain(source, size, region, out, stride);
  // Behind a pointer, or in a shared library GCC looks up the thread's storage again for each row.
  thread_local const auto own_plan = std::make_unique<ColumnPlan>();
  ColumnPlan& plan = *own_plan;
  const Axis across(source.width, size.width);
  plan.build(across, source.width, region.x, region.width);
  const Axis down(source.height, size.height);
  const int left = across.tap(region.x).first;
  const int right = across.tap(region.right() - 1).second;
  // A wide image's rows are read in stretches too short for the processor to see them coming.
  const bool reads_ahead = source.stride > 4 * kVectorBytes && across.ratio() < kVectorBytes;
  for (int y = 0; y < region.height; ++y, out += stride) {
    if (reads_ahead) {
      const Tap ahead = down.tap(region.y + y + 2);
      for (int x = left; x < right + kVectorBytes; x += kVectorBytes) {
        __builtin_prefetch(source.row(ahead.first) + std::min(x, right));
        __builtin_prefetch(source.row(ahead.second) + std::min(x, right));
      }
    }
    const Tap rows = down.tap(region.y + y);
    plan.passes == 1 ? resize_row<true>(plan, source, rows, region.width, out)
                     : resize_row<false>(plan, source, rows, region.width, out);
  }
}
#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void resize_region(GrayView source, Size size, Rect region, uint8_t* out, size_t stride) {
  if (size == source.size() && intersect(region, source.bounds()) == region) {
    for (int y = 0; y < region.height; ++y)
      std::memcpy(out + y * stride, source.row(region.y + y) + region.x, region.width);
    return;
  }
  HAARRIER_VECTOR_KERNEL(resize_region, &resize_plain)(source, size, region, out, stride);
}

GrayImage resize(GrayView source, Size size, Rect region) {
  const size_t stride = round_up(region.width, kVectorBytes);
  Buffer<uint8_t> padded(stride * region.height);
  resize_region(source, size, region, padded.data(), stride);
  GrayImage image({region.width, region.height});
  for (int y = 0; y < image.height; ++y) std::memcpy(image.row(y), &padded[y * stride], image.width);
  return image;
}

GrayImage resize(GrayView source, Size size) { return resize(source, size, {0, 0, size.width, size.height}); }

}  // namespace haarrier
#endif
