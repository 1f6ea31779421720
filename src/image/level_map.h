#pragma once
#include <array>

#include "haarrier/image.h"

namespace haarrier {

using LevelMap = std::array<uint8_t, 256>;

/// Replaces each grey level. `out` receives as many pixels, without padding; it may be the image's own.
void map_levels(GrayView image, const LevelMap& map, uint8_t* out);

}  // namespace haarrier
