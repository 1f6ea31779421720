#include "haarrier/draw.h"

#include <cstring>

namespace haarrier {
namespace {

void fill(RgbImage& image, const Rect& rect, Color color) {
  const Rect inside = intersect(rect, {0, 0, image.width, image.height});
  for (int y = inside.y; y < inside.bottom(); ++y) {
    for (int x = inside.x; x < inside.right(); ++x) std::memcpy(image.row(y) + 3 * x, &color, 3);
  }
}

void outline(RgbImage& image, const Rect& box, int thickness, Color color) {
  fill(image, {box.x, box.y, box.width, thickness}, color);
  fill(image, {box.x, box.bottom() - thickness, box.width, thickness}, color);
  fill(image, {box.x, box.y, thickness, box.height}, color);
  fill(image, {box.right() - thickness, box.y, thickness, box.height}, color);
}

}  // namespace

void draw_box(RgbImage& image, const Rect& box, Color color) {
  const int thickness = std::max(2, std::min(std::max(image.width, image.height) / 300, box.width / 12));
  outline(image, {box.x - 1, box.y - 1, box.width + 2, box.height + 2}, thickness + 2, {});
  outline(image, box, thickness, color);
}

}  // namespace haarrier
