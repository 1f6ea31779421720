#pragma once
#include <vector>

#include "haarrier/dataset.h"
#include "haarrier/image.h"

namespace haarrier {

/// An image in memory and every object in it. One without boxes is a background.
struct Scene {
  GrayImage image;
  std::vector<Box> boxes;
};

/// Decodes a data set's images. Throws one Error that names every damaged one, with its list's line.
std::vector<Scene> load_scenes(const Dataset& dataset, int threads = 0);

}  // namespace haarrier
