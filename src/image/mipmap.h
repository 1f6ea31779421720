#pragma once
#include <vector>

#include "base/buffer.h"
#include "image/warp.h"

namespace haarrier {

/// An image and its repeated halvings, from which patches of any size can be taken without aliasing.
class Mipmap {
 public:
  /// The image is borrowed. Earlier memory is used again.
  void reset(GrayView image);

  /// As `warp`, from the smallest halving whose pixels are no larger than the patch's times `blur`.
  void sample(const Placement& placement, Size size, uint8_t* out, double blur = 1) const;

 private:
  std::vector<GrayView> levels_;
  Buffer<uint8_t> pixels_;
};

}  // namespace haarrier
