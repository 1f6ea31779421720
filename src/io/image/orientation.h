#pragma once
#include <cstddef>
#include <cstdint>

#include "haarrier/image.h"

namespace haarrier {

/// The orientation tag of an EXIF block, from 1 to 8; 1 (upright) if it has none.
int exif_orientation(const uint8_t* exif, size_t size);

Size upright_size(Size stored, int orientation);

/// Where a box of the stored image lies in the upright one.
Box turn_upright(Box box, Size stored, int orientation);

template <int Channels>
Image<Channels> turn_upright(Image<Channels> stored, int orientation);

}  // namespace haarrier
