#include "samples/augment.h"

#include <cmath>

#include "image/warp.h"

namespace haarrier {

Box fit_to_window(const Box& box, Size window, Size image) {
  const double scale = std::min({std::sqrt(box.area() / window.width / window.height),
                                 1.0 * image.width / window.width, 1.0 * image.height / window.height});
  const auto place = [](double middle, double side, int room) {
    return std::max(0.0, std::min(middle - side / 2, room - side));
  };
  const double width = scale * window.width;
  const double height = scale * window.height;
  return {place(box.x + box.width / 2, width, image.width),
          place(box.y + box.height / 2, height, image.height), width, height};
}

void draw_copy(GrayView image, const Box& box, const Augmentation& augmentation, Random& random,
               GrayImage& patch) {
  Placement placement = place_over(box, patch.size());
  placement.x += box.width * random.within(augmentation.shift);
  placement.y += box.height * random.within(augmentation.shift);
  const double zoom = 1 + random.within(augmentation.zoom);
  const double stretch = 1 + random.within(augmentation.stretch);
  placement.column_dx *= zoom * stretch * (augmentation.mirror && random.chance(0.5) ? -1 : 1);
  placement.row_dy *= zoom / stretch;
  warp(image, turned(placement, random.within(augmentation.degrees)), patch.size(), patch.pixels.data());

  // A parabola through black and white.
  const auto bend = static_cast<int>(256 * random.within(augmentation.gamma));
  for (uint8_t& pixel : patch.pixels) pixel += bend * pixel * (255 - pixel) / 65536;
}

}  // namespace haarrier
