#include "haarrier/draw.h"

#include <cmath>
#include <cstring>

#include "image/warp.h"

namespace haarrier {

void draw_box(RgbImage& image, const Rect& box, double angle, Color color) {
  const int thickness = std::max(2, std::min(std::max(image.width, image.height) / 300, box.width / 12));
  const Placement frame = turned(place_over(to_box(box), {box.width, box.height}), angle);
  const int reach = static_cast<int>(std::hypot(box.width, box.height) / 2) + 2;
  const Rect area = intersect(
      Rect{static_cast<int>(frame.x) - reach, static_cast<int>(frame.y) - reach, 2 * reach, 2 * reach},
      {0, 0, image.width, image.height});
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const double dx = x + 0.5 - frame.x;
      const double dy = y + 0.5 - frame.y;
      const double depth = std::min(box.width / 2.0 - std::abs(dx * frame.column_dx + dy * frame.column_dy),
                                    box.height / 2.0 - std::abs(dx * frame.row_dx + dy * frame.row_dy));
      if (!(depth > -1 && depth < thickness + 1)) continue;
      const Color ink = depth > 0 && depth < thickness ? color : Color{};
      std::memcpy(image.row(y) + 3 * x, &ink, 3);
    }
  }
}

}  // namespace haarrier
