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
  /// Difficult objects and crowds: training takes nothing from these places, and evaluation counts nothing.
  std::vector<Box> ignored;
};

enum class SceneSize {
  whole,
  /// Large images are shrunk to about half a megapixel, as far as their smallest object allows. Training
  /// learns as much from them, in a fraction of the time and memory.
  for_training,
};

/// Decodes a data set's images. Throws one Error that names every damaged one, with its list's line.
std::vector<Scene> load_scenes(const Dataset& dataset, SceneSize size = SceneSize::whole, int threads = 0);

}  // namespace haarrier
