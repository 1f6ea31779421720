#pragma once
#include <span>
#include <vector>

#include "image/perspective.h"

namespace haarrier {

/// `gray` is weighted by `alpha`, from 0 to 1, so that what is transparent never shows.
struct Texel {
  float gray = 0;
  float alpha = 0;
};

/// A picture that is read between its pixels.
class Texture {
 public:
  template <typename TexelAt>
  Texture(Size size, const TexelAt& texel_at)
      : size_(size), texels_(size_t{1} * size.width * (size.height + 1) + 1) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) texels_[size_t{1} * y * size.width + x] = texel_at(x, y);
    }
  }

  Size size() const { return size_; }
  /// Spare ones follow, so that the last row has neighbours too.
  const Texel* texels() const { return texels_.data(); }
  /// At a point of the unit square; transparent outside it.
  Texel sample(Point at) const;

 private:
  Size size_;
  std::vector<Texel> texels_;
};

/// For each pixel from (`left`, `y`) on, the sum of `side` x `side` samples that are spread over it.
void sum_samples(const Texture& texture, const QuadToSquare& to_square, int left, int y, int side,
                 std::span<Texel> sums);

}  // namespace haarrier
