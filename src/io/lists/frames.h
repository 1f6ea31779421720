#pragma once
#include <span>

#include "io/image/codec.h"
#include "io/lists/list_file.h"

namespace haarrier {

/// Within a pixel, as some tools count from 1.
bool lies_within(const Box& box, Size size);

/// Brings each entry's boxes into the pixels of its upright image: from fractions, from another size, or from
/// the image as stored. `headers` has one for each entry, of size 0x0 where the image could not be read.
void move_into_upright_frames(ListFile& list, std::span<const ImageHeader> headers);

}  // namespace haarrier
