#include "samples/view.h"

#include <algorithm>

namespace haarrier {
namespace {

template <typename Move>
void move_boxes(Scene& scene, const Move& move) {
  std::ranges::for_each(scene.boxes, move);
  std::ranges::for_each(scene.ignored, move);
}

void transpose(Scene& scene) {
  const GrayImage& image = scene.image;
  GrayImage turned({image.height, image.width});
  constexpr int kBlock = 32;  // So that the rows being read stay in the cache.
  for (int top = 0; top < image.height; top += kBlock) {
    const int rows = std::min(kBlock, image.height - top);
    for (int x = 0; x < image.width; ++x) {
      const uint8_t* from = image.row(top) + x;
      uint8_t* to = turned.row(x) + top;
      for (int y = 0; y < rows; ++y) to[y] = from[y * image.stride()];
    }
  }
  scene.image = std::move(turned);
  move_boxes(scene, [](Box& box) { box = {box.y, box.x, box.height, box.width}; });
}

}  // namespace

Scene view_of(Scene scene, int view) {
  if ((view & 2) != 0) transpose(scene);
  GrayImage& image = scene.image;
  if ((view & 1) != 0) {
    for (int y = 0; y < image.height; ++y) std::reverse(image.row(y), image.row(y) + image.width);
    move_boxes(scene, [&](Box& box) { box.x = image.width - box.right(); });
  }
  if ((view & 4) != 0) {
    for (int y = 0; y < image.height / 2; ++y)
      std::swap_ranges(image.row(y), image.row(y + 1), image.row(image.height - 1 - y));
    move_boxes(scene, [&](Box& box) { box.y = image.height - box.bottom(); });
  }
  if ((view & 8) != 0) {
    for (uint8_t& pixel : image.pixels) pixel = 255 - pixel;
  }
  return scene;
}

}  // namespace haarrier
