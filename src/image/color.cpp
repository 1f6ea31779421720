#include "image/color.h"

#include "base/kernel.h"
#include "haarrier/color.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/color.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {

void gray_row(const uint8_t* red, ptrdiff_t pixel_stride, ptrdiff_t channel_stride, size_t count,
              uint8_t* gray) {
  constexpr int kRed = 9798, kGreen = 19235, kBlue = 3735, kBits = 15, kHalf = 1 << (kBits - 1);
  size_t x = 0;
#if HAARRIER_VECTORS
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<int32_t> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const bool red_first = channel_stride == 1;
  if ((red_first || channel_stride == -1) && (pixel_stride == 3 || pixel_stride == 4)) {
    const uint8_t* start = red_first ? red : red - 2;
    const auto first_weight = hn::Set(d, red_first ? kRed : kBlue);
    const auto third_weight = hn::Set(d, red_first ? kBlue : kRed);
    // The last pixel may have no fourth byte, and is then left to the plain loop. The last vector overlaps.
    const size_t end = count - (pixel_stride == 4 && count > 0);
    for (; x < end && end >= hn::Lanes(d); x += hn::Lanes(d)) {
      x = std::min(x, end - hn::Lanes(d));
      hn::Vec<decltype(bytes)> first, green, third, unused;
      if (pixel_stride == 3) {
        hn::LoadInterleaved3(bytes, start + 3 * x, first, green, third);
      } else {
        hn::LoadInterleaved4(bytes, start + 4 * x, first, green, third, unused);
      }
      auto sum = hn::Add(hn::Mul(hn::PromoteTo(d, green), hn::Set(d, kGreen)), hn::Set(d, kHalf));
      sum = hn::Add(sum, hn::Mul(hn::PromoteTo(d, first), first_weight));
      sum = hn::Add(sum, hn::Mul(hn::PromoteTo(d, third), third_weight));
      hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<kBits>(sum)), bytes, gray + x);
    }
  }
#endif
  for (; x < count; ++x) {
    const uint8_t* pixel = red + static_cast<ptrdiff_t>(x) * pixel_stride;
    gray[x] =
        (kRed * pixel[0] + kGreen * pixel[channel_stride] + kBlue * pixel[2 * channel_stride] + kHalf) >>
        kBits;
  }
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {
namespace {

ColorView red_first(ColorView image) {
  if (image.order == ChannelOrder::rgb || image.pixels == nullptr) return image;
  image.pixels += 2 * image.channel_stride;
  image.channel_stride = -image.channel_stride;
  return image;
}

}  // namespace

void rgb_to_gray(const uint8_t* rgb, size_t count, uint8_t* gray) {
  HAARRIER_KERNEL(gray_row)(rgb, 3, 1, count, gray);
}

void bgr_to_gray(const uint8_t* bgr, int pixel_bytes, size_t count, uint8_t* gray) {
  HAARRIER_KERNEL(gray_row)(bgr + 2, pixel_bytes, -1, count, gray);
}

GrayImage copy_as_gray(const ColorView& image) {
  const ColorView in = red_first(image);
  GrayImage gray({in.width, in.height});
  for (int y = 0; y < in.height; ++y) HAARRIER_KERNEL(gray_row)
  (in.pixels + y * in.stride, in.pixel_stride, in.channel_stride, in.width, gray.row(y));
  return gray;
}

GrayImage to_gray(const RgbImage& image) {
  GrayImage gray(image.size());
  rgb_to_gray(image.pixels.data(), gray.pixels.size(), gray.pixels.data());
  return gray;
}

RgbImage copy_as_rgb(const ColorView& image) {
  const ColorView in = red_first(image);
  RgbImage rgb({in.width, in.height});
  uint8_t* out = rgb.pixels.data();
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) {
      const uint8_t* pixel = in.pixels + y * in.stride + x * in.pixel_stride;
      for (int channel = 0; channel < 3; ++channel) *out++ = pixel[channel * in.channel_stride];
    }
  }
  return rgb;
}

RgbImage to_rgb(GrayView image) {
  return copy_as_rgb({image.pixels, image.width, image.height, static_cast<ptrdiff_t>(image.stride),
                      ChannelOrder::rgb, /*pixel_stride=*/1, /*channel_stride=*/0});
}

}  // namespace haarrier
#endif
