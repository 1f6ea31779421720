#pragma once
#include <string>

#include "base/random.h"
#include "image/cutout.h"
#include "io/image/alpha.h"

// opencv_createsamples' way to make many samples of one picture.
namespace haarrier {

/// Grey levels within `tolerance` of `level` are transparent.
struct ColorKey {
  int level = 0;
  int tolerance = 80;
};

struct Mask {
  GrayImage alpha;
  /// The share of the picture that a colour key takes apart from its plain surround.
  double lost_share = 0;
};

/// The picture's own transparency if it has any, and otherwise the key's.
Mask mask_of(const GrayAndAlpha& picture, const ColorKey& key);

enum class Inversion { never, always, random };

struct Distortion {
  Turn most_turn{1.1, 1.1, 0.5};  ///< What the turn about x uses is taken from that about y.
  int most_brightening = 40;      ///< Or darkening.
  Inversion inversion = Inversion::never;
};

/// What is fitted into the target.
enum class Framing {
  unturned,  ///< About the picture as it was, for training. Its corners may be cut off.
  turned,
};

/// Pastes the object, distorted at random, in the middle of `target`, as large as fits.
void paste_distorted(const Cutout& object, const Distortion& distortion, Framing framing, const Rect& target,
                     Random& random, GrayImage& background);

/// A window of the image at a random place and scale. An image smaller than the window is enlarged.
GrayImage random_window(GrayView image, Size window, Random& random);

}  // namespace haarrier
