#pragma once
#include <cstdint>
#include <vector>

#include "haarrier/geometry.h"

// The least Matroska that carries raw RGB frames with their times, which bare frames in a pipe cannot.
namespace haarrier {

std::vector<uint8_t> matroska_header(Size size, double frame_rate);

/// What goes before a frame's pixels.
std::vector<uint8_t> matroska_frame_header(double seconds, size_t bytes);

}  // namespace haarrier
