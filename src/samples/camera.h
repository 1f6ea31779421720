#pragma once
#include "base/random.h"
#include "haarrier/image.h"

namespace haarrier {

/// Does to a drawn scene what a camera would, each by a random amount: uneven light, blur, noise and
/// compression.
void photograph(GrayImage& image, Random& random);

}  // namespace haarrier
