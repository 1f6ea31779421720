#pragma once
#include <span>

#include "haarrier/image.h"

namespace haarrier {

/// Lays out pictures in rows of `columns` on black, each stretched to `tile`, with `gap` pixels between.
GrayImage contact_sheet(std::span<const GrayImage> pictures, Size tile, int columns, int gap);

}  // namespace haarrier
