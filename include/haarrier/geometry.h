#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>

namespace haarrier {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// An upright rectangle, by its top-left corner and its size.
template <typename T>
struct Rectangle {
  T x = 0;
  T y = 0;
  T width = 0;
  T height = 0;

  T right() const { return x + width; }
  T bottom() const { return y + height; }
  double area() const { return static_cast<double>(width) * height; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Rectangle&) const = default;
};

using Rect = Rectangle<int>;    ///< In whole pixels.
using Box = Rectangle<double>;  ///< An annotation, which may lie between pixels.

inline Box to_box(const Rect& rect) {
  return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.width, 1.0 * rect.height};
}

/// Rounds the corner and the size.
inline Rect to_rect(const Box& box) {
  const auto whole = [](double value) { return static_cast<int>(std::lrint(value)); };
  return {whole(box.x), whole(box.y), whole(box.width), whole(box.height)};
}

/// The part that both cover; empty if there is none.
template <typename T>
Rectangle<T> intersect(const Rectangle<T>& a, const Rectangle<T>& b) {
  const T x = std::max(a.x, b.x);
  const T y = std::max(a.y, b.y);
  // An edge may lie beyond the range of int.
  using Wide = decltype(T() + int64_t());
  const auto length = [](Wide start, Wide a_end, Wide b_end) {
    return static_cast<T>(std::max<Wide>(std::min(a_end, b_end) - start, 0));
  };
  return {x, y, length(x, Wide{a.x} + a.width, Wide{b.x} + b.width),
          length(y, Wide{a.y} + a.height, Wide{b.y} + b.height)};
}

/// Intersection over union, from 0 (apart) to 1 (the same).
template <typename T>
double iou(const Rectangle<T>& a, const Rectangle<T>& b) {
  const double shared = intersect(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace haarrier
