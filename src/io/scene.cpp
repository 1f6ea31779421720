#include "haarrier/scene.h"

#include "base/check_all.h"
#include "image/resize.h"
#include "io/listed_image.h"

namespace haarrier {

namespace {

void shrink_for_training(Scene& scene) {
  constexpr double kEnoughPixels = 5e5;
  constexpr double kEnoughObjectArea = 80 * 80;
  double area_share = kEnoughPixels / static_cast<double>(scene.image.pixels.size());
  for (const Box& box : scene.boxes) area_share = std::max(area_share, kEnoughObjectArea / box.area());
  if (area_share > 0.6) return;
  const Size before = scene.image.size();
  const auto side = [&](int length) { return static_cast<int>(std::ceil(length * std::sqrt(area_share))); };
  scene.image = resize(scene.image, {side(before.width), side(before.height)});
  const double across = 1.0 * scene.image.width / before.width;
  const double down = 1.0 * scene.image.height / before.height;
  for (std::vector<Box>* boxes : {&scene.boxes, &scene.ignored}) {
    for (Box& box : *boxes) box = {box.x * across, box.y * down, box.width * across, box.height * down};
  }
}

}  // namespace

std::vector<Scene> load_scenes(const Dataset& dataset, SceneSize size, int threads) {
  std::vector<Scene> scenes(dataset.images.size());
  parallel_check_all(scenes.size(), threads, [&](size_t i) {
    const AnnotatedImage& image = dataset.images[i];
    scenes[i] = {read_listed_gray(image, GrayDecoding::fast), image.boxes, image.is_background,
                 image.ignored};
    if (size == SceneSize::for_training) shrink_for_training(scenes[i]);
  });
  return scenes;
}

}  // namespace haarrier
