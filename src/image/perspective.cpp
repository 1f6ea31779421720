#include "image/perspective.h"

#include <cmath>

namespace haarrier {

Quad project(Size picture, const Turn& turn, double distance) {
  const double angle = std::sqrt(turn.x * turn.x + turn.y * turn.y + turn.z * turn.z);
  const Turn axis = angle > 0 ? Turn{turn.x / angle, turn.y / angle, turn.z / angle} : Turn{0, 0, 1};
  // Narrowed, since maths libraries differ in the last bit.
  const double cos = static_cast<float>(std::cos(angle));
  const double sin = static_cast<float>(std::sin(angle));
  Quad quad = corners_of_box(
      {-picture.width / 2.0, -picture.height / 2.0, 1.0 * picture.width, 1.0 * picture.height});
  for (Point& p : quad) {
    // Rodrigues' formula, for a point with z = 0.
    const double along = (axis.x * p.x + axis.y * p.y) * (1 - cos);
    const double depth = (axis.x * p.y - axis.y * p.x) * sin + axis.z * along;
    const double scale = distance / (distance + depth);
    p = {(p.x * cos - axis.z * p.y * sin + axis.x * along) * scale,
         (p.y * cos + axis.z * p.x * sin + axis.y * along) * scale};
  }
  return quad;
}

Quad corners_of_box(const Box& box) {
  return {{{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}}};
}

Box bounds_of(const Quad& quad) {
  const auto [left, right] = std::minmax({quad[0].x, quad[1].x, quad[2].x, quad[3].x});
  const auto [top, bottom] = std::minmax({quad[0].y, quad[1].y, quad[2].y, quad[3].y});
  return {left, top, right - left, bottom - top};
}

Quad remapped(Quad quad, const Box& from, const Box& to) {
  for (Point& p : quad)
    p = {to.x + (p.x - from.x) * to.width / from.width, to.y + (p.y - from.y) * to.height / from.height};
  return quad;
}

// The adjugate of the map from the square to the quad, which is its inverse but for a factor.
QuadToSquare::QuadToSquare(const Quad& quad) {
  const auto& [p0, p1, p2, p3] = quad;
  const Point skew{p0.x - p1.x + p2.x - p3.x, p0.y - p1.y + p2.y - p3.y};
  const Point right{p1.x - p2.x, p1.y - p2.y};
  const Point bottom{p3.x - p2.x, p3.y - p2.y};
  const double area = right.x * bottom.y - bottom.x * right.y;
  const double g = (skew.x * bottom.y - bottom.x * skew.y) / area;
  const double h = (right.x * skew.y - skew.x * right.y) / area;
  const double a = p1.x - p0.x + g * p1.x;
  const double b = p3.x - p0.x + h * p3.x;
  const double d = p1.y - p0.y + g * p1.y;
  const double e = p3.y - p0.y + h * p3.y;
  m_ = {e - p0.y * h,        p0.x * h - b,  b * p0.y - p0.x * e, p0.y * g - d, a - p0.x * g,
        p0.x * d - a * p0.y, d * h - e * g, b * g - a * h,       a * e - b * d};
}

}  // namespace haarrier
