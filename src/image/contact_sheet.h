#pragma once
#include <span>
#include <type_traits>

#include "haarrier/image.h"

namespace haarrier {

/// Lays out pictures in rows of `columns`, with `gap` pixels of `paper` between. Grey ones are stretched to
/// `tile`; coloured ones must have that size.
template <int Channels = 1>
Image<Channels> contact_sheet(std::span<const std::type_identity_t<Image<Channels>>> pictures, Size tile,
                              int columns, int gap, uint8_t paper = 0);

}  // namespace haarrier
