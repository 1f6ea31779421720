#pragma once
#include <array>

#include "haarrier/geometry.h"

namespace haarrier {

struct Point {
  double x = 0;
  double y = 0;
};

/// Where a picture's outer corners lie: top left, top right, bottom right, bottom left. It must be convex.
using Quad = std::array<Point, 4>;

/// A turn in space, as one vector: about its direction, by its length in radians. z points away from the eye.
struct Turn {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A flat picture turned about its middle, which is at (0, 0), and seen from `distance` of its pixels away.
/// That must be more than half of its diagonal.
Quad project(Size picture, const Turn& turn, double distance);

Quad corners_of_box(const Box& box);
Box bounds_of(const Quad& quad);

/// The quad moved and stretched as it takes to lay `from` on `to`.
Quad remapped(Quad quad, const Box& from, const Box& to);

/// The perspective map that takes a quad to the square from (0, 0) to (1, 1).
class QuadToSquare {
 public:
  explicit QuadToSquare(const Quad& quad);

  Point operator()(double x, double y) const {
    const double scale = 1 / (m_[6] * x + m_[7] * y + m_[8]);
    return {(m_[0] * x + m_[1] * y + m_[2]) * scale, (m_[3] * x + m_[4] * y + m_[5]) * scale};
  }

  const std::array<double, 9>& matrix() const { return m_; }

 private:
  std::array<double, 9> m_;
};

}  // namespace haarrier
