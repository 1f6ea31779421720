#include "samples/camera.h"

#include "image/resize.h"
#include "io/image/codec.h"

namespace haarrier {
namespace {

void light_and_add_noise(GrayImage& image, Random& random) {
  const double across = random.within(0.4) / image.width;
  const double down = random.within(0.4) / image.height;
  const int noise = random.between(0, 12);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double light = 0.95 + across * (x - image.width / 2.0) + down * (y - image.height / 2.0);
      uint8_t& pixel = image.row(y)[x];
      pixel = std::clamp(static_cast<int>(pixel * light) + random.between(-noise, noise), 0, 255);
    }
  }
}

void compress(GrayImage& image, int quality) {
  Canvas canvas(1, /*takes_luminance=*/true);
  kJpeg.decode(kJpeg.encode({image.pixels.data(), image.size(), 1, image.stride(), quality}), canvas);
  image.pixels = canvas.take_pixels();
}

}  // namespace

void photograph(GrayImage& image, Random& random) {
  if (random.chance(0.6)) {
    const double blur = random.uniform(1.05, 2.2);
    const Size small{static_cast<int>(image.width / blur) + 1, static_cast<int>(image.height / blur) + 1};
    image = resize(resize(image, small), image.size());
  }
  light_and_add_noise(image, random);
  if (random.chance(0.6)) compress(image, random.between(25, 90));
}

}  // namespace haarrier
