#pragma once
#include "haarrier/image.h"
#include "image/texture.h"

namespace haarrier {

/// A grey level v becomes `gain * v + offset`, held within 0 and 255, and then 255 less that if `inverted`.
struct Tone {
  double gain = 1;
  double offset = 0;
  bool inverted = false;
};

/// A grey picture with transparency, ready to be pasted in perspective at any size. Threads may share one.
class Cutout {
 public:
  /// `alpha` is as large as `gray`, with 255 for opaque, or empty if all is.
  explicit Cutout(GrayView gray, GrayView alpha = {});

  Size size() const { return levels_[0].size(); }

  /// Blends the picture over `background` with its corners at `quad`, which may overhang. A pixel's middle is
  /// at a half. Where the picture shrinks, its pixels are averaged.
  void paste(const Quad& quad, GrayImage& background, const Tone& tone = {}) const;

 private:
  std::vector<Texture> levels_;  // Each about half the size of the one before.
};

}  // namespace haarrier
