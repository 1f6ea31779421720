#pragma once
#include "base/random.h"
#include "haarrier/image.h"
#include "image/warp.h"

namespace haarrier {

/// How far copies of an object may stray from it, each way.
struct Augmentation {
  bool mirror = false;
  double shift = 0;    ///< As a share of its size.
  double zoom = 0;     ///< Likewise.
  double stretch = 0;  ///< Likewise, of its shape.
  double degrees = 0;
  double gamma = 0;  ///< From 0 to 1: how much the tone curve may bend.
};

inline Box resized_about_middle(const Box& box, double width, double height) {
  return {box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height};
}

/// The box of the window's shape that stands for `box`: the same middle and area, moved or shrunk as far as
/// it takes to lie within the image and the window's `margin`, since that is where the detector looks.
Box fit_to_window(const Box& box, Size window, int margin, Size image);

/// The box shifted, zoomed and stretched at random.
Box jitter(const Box& box, const Augmentation& augmentation, Random& random);

/// Makes the middle greys lighter or darker at random. See Augmentation::gamma.
void bend_tones(double gamma, Random& random, GrayImage& patch);

/// One copy of an object, chosen but not yet drawn.
struct Copy {
  Placement placement;
  int bend = 0;  ///< Of the tone curve.
};

/// A random copy of what lies in `box`, for a patch of this size.
Copy choose_copy(const Box& box, const Augmentation& augmentation, Size size, Random& random);
void draw_copy(GrayView image, const Copy& copy, GrayImage& patch);

}  // namespace haarrier
