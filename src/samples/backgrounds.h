#pragma once
#include "base/random.h"
#include "haarrier/image.h"

namespace haarrier {

/// A picture of nothing in particular with the statistics of a photo: shapes of all sizes that hide each
/// other, strokes like twigs or lettering, and texture.
GrayImage draw_background(Size size, Random random);

}  // namespace haarrier
