#pragma once
#include <array>

#include "image/mipmap.h"

namespace haarrier {

/// A box and a coarse picture of it, by which it is found again when it or the camera has moved.
class Landmark {
 public:
  Landmark(const Mipmap& image, const Box& box);

  const Box& box() const { return box_; }
  /// Moves the box, by up to about its own size, to where `image` looks most the same.
  void follow(const Mipmap& image);

 private:
  static constexpr int kSide = 8;

  Box box_;
  std::array<uint8_t, kSide * kSide> picture_{};
};

}  // namespace haarrier
