#include "haarrier/scene.h"

#include "base/check_all.h"
#include "io/listed_image.h"

namespace haarrier {

std::vector<Scene> load_scenes(const Dataset& dataset, int threads) {
  std::vector<Scene> scenes(dataset.images.size());
  parallel_check_all(scenes.size(), threads, [&](size_t i) {
    const AnnotatedImage& image = dataset.images[i];
    scenes[i] = {read_listed_gray(image.path, image.origin, GrayDecoding::fast), image.boxes, image.is_background};
  });
  return scenes;
}

}  // namespace haarrier
