#pragma once
#include <span>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

/// See SceneSize::for_training.
Size size_for_training(Size size, std::span<const Box> boxes);

/// Where the boxes lie once their image is resized.
std::vector<Box> resized_boxes(std::vector<Box> boxes, Size before, Size after);

}  // namespace haarrier
