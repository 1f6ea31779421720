#include "image/painter.h"

#include <cmath>

namespace haarrier {

// `depth(u, v)` is about how far inside the shape a point of the frame lies; negative outside.
template <typename Depth>
void Painter::paint(const Box& bounds, int gray, const Depth& depth) {
  const auto [x, y, ux, uy, vx, vy] = frame_;
  const double u = bounds.x + bounds.width / 2;
  const double v = bounds.y + bounds.height / 2;
  const double across = (std::abs(ux) * bounds.width + std::abs(vx) * bounds.height) / 2 + 2;
  const double down = (std::abs(uy) * bounds.width + std::abs(vy) * bounds.height) / 2 + 2;
  const Rect area = intersect(
      Rect{static_cast<int>(x + u * ux + v * vx - across), static_cast<int>(y + u * uy + v * vy - down),
           static_cast<int>(2 * across), static_cast<int>(2 * down)},
      GrayView(image_).bounds());
  const double determinant = ux * vy - vx * uy;
  const double pixels_per_unit = std::sqrt(std::abs(determinant));
  for (int row = area.y; row < area.bottom(); ++row) {
    for (int column = area.x; column < area.right(); ++column) {
      const double dx = (column + 0.5 - x) / determinant;
      const double dy = (row + 0.5 - y) / determinant;
      const double cover =
          std::clamp(0.5 + pixels_per_unit * depth(dx * vy - dy * vx, dy * ux - dx * uy), 0.0, 1.0);
      uint8_t& pixel = image_.row(row)[column];
      pixel = static_cast<uint8_t>(pixel + cover * (std::clamp(gray, 0, 255) - pixel));
    }
  }
}

void Painter::ellipse(double x, double y, double half_width, double half_height, int gray) {
  paint({x - half_width, y - half_height, 2 * half_width, 2 * half_height}, gray, [&](double u, double v) {
    const double across = (u - x) / half_width;
    const double down = (v - y) / half_height;
    return (1 - across * across - down * down) * std::min(half_width, half_height) / 2;
  });
}

void Painter::rectangle(double x, double y, double half_width, double half_height, int gray) {
  paint({x - half_width, y - half_height, 2 * half_width, 2 * half_height}, gray, [&](double u, double v) {
    return std::min(half_width - std::abs(u - x), half_height - std::abs(v - y));
  });
}

void Painter::wedge(double x, double y, double half_base, double height, int gray) {
  paint({x - half_base, std::min(y, y + height), 2 * half_base, std::abs(height)}, gray,
        [&](double u, double v) {
          const double along = (v - y) / height;
          return std::min(along * std::abs(height), half_base * (1 - along) - std::abs(u - x));
        });
}

}  // namespace haarrier
