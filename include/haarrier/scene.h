#pragma once
#include <vector>

#include "haarrier/dataset.h"
#include "haarrier/image.h"

namespace haarrier {

/// An image in memory and every object in it. 
struct Scene {
  GrayImage image;
  std::vector<Box> boxes;
  /// Known to hold no object. In any other scene, training allows that one may have been left without a box.
  bool is_background = false;
};

/// Decodes a data set's images. Throws one Error that names every damaged one, with its list's line.
std::vector<Scene> load_scenes(const Dataset& dataset, int threads = 0);

}  // namespace haarrier
