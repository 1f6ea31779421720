#pragma once
#include "haarrier/image.h"
#include "image/warp.h"

namespace haarrier {

/// Paints smooth-edged shapes on an image. Their coordinates are in a frame whose origin and unit steps the
/// placement gives.
class Painter {
 public:
  Painter(GrayImage& image, const Placement& frame) : image_(image), frame_(frame) {}

  void ellipse(double x, double y, double half_width, double half_height, int gray);
  void rectangle(double x, double y, double half_width, double half_height, int gray);
  /// A triangle with its base along `y` and its tip `height` below, or above if that is negative.
  void wedge(double x, double y, double half_base, double height, int gray);

 private:
  template <typename Depth>
  void paint(const Box& bounds, int gray, const Depth& depth);

  GrayImage& image_;
  Placement frame_;
};

}  // namespace haarrier
