#pragma once
#include <span>

#include "haarrier/image.h"

namespace haarrier {

/// An image of `values`, row by row, in which the lowest is black and the highest white.
GrayImage to_full_range(std::span<const double> values, Size size);

/// The size of that shape whose longer side is `side`.
Size with_longer_side(Size shape, int side);

}  // namespace haarrier
