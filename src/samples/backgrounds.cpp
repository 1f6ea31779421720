#include "samples/backgrounds.h"

#include <cmath>

#include "image/painter.h"
#include "image/perspective.h"
#include "image/resize.h"

namespace haarrier {
namespace {

void draw_shape(Painter painter, int gray, Random& random) {
  const double thickness = random.chance(0.3) ? random.uniform(0.03, 0.15) : random.uniform(0.2, 1);
  switch (random.below(6)) {
    case 0:
    case 1:
      return painter.ellipse(0, 0, 1, thickness, gray);
    case 2:
      return painter.rectangle(0, 0, 1, thickness, gray);
    case 3:
      return painter.wedge(0, -1, thickness, 2, gray);
    case 4: {
      painter.ellipse(0, 0, 1, 0.5 + thickness / 2, gray);
      const Point spot{random.within(0.3), random.within(0.3)};
      return painter.ellipse(spot.x, spot.y, thickness * 0.7, thickness * 0.6, random.between(0, 255));
    }
    default:
      // A row of marks, like a fence or a word.
      for (int i = 0, marks = random.between(2, 8); i < marks; ++i) {
        const double height = thickness * random.uniform(0.5, 1);
        painter.rectangle((2.0 * i + 1) / marks - 1, 0, random.uniform(0.3, 0.8) / marks, height, gray);
      }
  }
}

// Noise that varies over about `grain` pixels.
void add_texture(GrayImage& image, int grain, int strength, Random& random) {
  GrayImage noise({image.width / grain + 2, image.height / grain + 2});
  for (uint8_t& value : noise.pixels) value = random.next();
  const GrayImage smooth = resize(noise, image.size());
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] = std::clamp(image.pixels[i] + (smooth.pixels[i] - 128) * strength / 128, 0, 255);
  }
}

}  // namespace

GrayImage draw_background(Size size, Random random) {
  const int middle = random.between(70, 185);
  const int contrast = random.between(50, 140);
  const bool is_man_made = random.chance(0.4);
  const double smallest = random.uniform(5, 14);
  GrayImage image(size, middle);
  // Many small shapes to each large one, and the large ones first, so that the small ones show.
  const int count =
      static_cast<int>(random.uniform(0.03, 0.2) * size.width * size.height / (smallest * smallest)) + 5;
  for (int i = 0; i < count; ++i) {
    const double side = std::min(smallest * std::sqrt(count / (i + 1.0)) * random.uniform(0.7, 2.5),
                                 1.0 * std::max(size.width, size.height));
    const Box box{random.uniform(0, size.width) - side / 2, random.uniform(0, size.height) - side / 2, side,
                  side};
    const double lean = random.within(is_man_made ? 6 : 45);
    const double degrees = 90 * random.between(0, 3) + lean;
    draw_shape(Painter(image, turned(place_over(box, {2, 2}), degrees)),
               middle + random.between(-contrast, contrast), random);
  }
  for (const int grain : {2, 6, 18, 54})
    add_texture(image, grain, random.between(0, random.between(5, 30 + grain)), random);
  return image;
}

}  // namespace haarrier
