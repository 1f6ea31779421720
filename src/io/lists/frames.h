#pragma once
#include "io/lists/list_file.h"

namespace haarrier {

/// Within a pixel, as some tools count from 1.
bool lies_within(const Box& box, Size size);

/// Brings each entry's boxes into the pixels of its upright image: from fractions, from another size, or from
/// the image as stored.
void move_into_upright_frames(ListFile& list);

}  // namespace haarrier
