#include "samples/augment.h"

#include <cmath>

namespace haarrier {
namespace {

int choose_bend(double gamma, Random& random) { return static_cast<int>(256 * random.within(gamma)); }

// A parabola through black and white.
void apply_bend(int bend, GrayImage& patch) {
  for (uint8_t& pixel : patch.pixels) pixel += bend * pixel * (255 - pixel) / 65536;
}

}  // namespace

Box fit_to_window(const Box& box, Size window, int margin, Size image) {
  const double scale = std::min({std::sqrt(box.area() / window.width / window.height),
                                 1.0 * image.width / (window.width - 2 * margin),
                                 1.0 * image.height / (window.height - 2 * margin)});
  const double overhang = scale * margin;
  Box fitted = resized_about_middle(box, scale * window.width, scale * window.height);
  fitted.x = std::max(-overhang, std::min(fitted.x, image.width + overhang - fitted.width));
  fitted.y = std::max(-overhang, std::min(fitted.y, image.height + overhang - fitted.height));
  return fitted;
}

Box jitter(const Box& box, const Augmentation& augmentation, Random& random) {
  const double zoom = 1 + random.within(augmentation.zoom);
  const double stretch = 1 + random.within(augmentation.stretch);
  Box moved = resized_about_middle(box, box.width * zoom * stretch, box.height * zoom / stretch);
  moved.x += box.width * random.within(augmentation.shift);
  moved.y += box.height * random.within(augmentation.shift);
  return moved;
}

void bend_tones(double gamma, Random& random, GrayImage& patch) {
  apply_bend(choose_bend(gamma, random), patch);
}

Copy choose_copy(const Box& box, const Augmentation& augmentation, Size size, Random& random) {
  Placement placement = place_over(jitter(box, augmentation, random), size);
  if (augmentation.mirror && random.chance(0.5)) placement.column_dx *= -1;
  placement = turned(placement, random.within(augmentation.degrees));
  return {placement, choose_bend(augmentation.gamma, random)};
}

void draw_copy(GrayView image, const Copy& copy, GrayImage& patch) {
  warp(image, copy.placement, patch.size(), patch.pixels.data());
  apply_bend(copy.bend, patch);
}

}  // namespace haarrier
