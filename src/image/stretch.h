#pragma once
#include "haarrier/image.h"

namespace haarrier {

/// Stretches an image to `size`: by averaging over areas if it is at least that wide and high, otherwise
/// bilinearly.
GrayImage stretch(GrayView image, Size size);

/// The same for the whole pixels of a box that lie within the image, of which there must be some.
GrayImage crop_to(GrayView image, const Box& box, Size size);

}  // namespace haarrier
