#include "haarrier/scene.h"

#include <cmath>

#include "base/check_all.h"
#include "image/resize.h"
#include "io/listed_image.h"
#include "io/shrinking.h"

namespace haarrier {

Size size_for_training(Size size, std::span<const Box> boxes) {
  constexpr double kEnoughPixels = 5e5;
  constexpr double kEnoughObjectArea = 80 * 80;
  double area_share = kEnoughPixels / (1.0 * size.width * size.height);
  for (const Box& box : boxes) area_share = std::max(area_share, kEnoughObjectArea / box.area());
  if (area_share > 0.6) return size;
  const auto side = [&](int length) { return static_cast<int>(std::ceil(length * std::sqrt(area_share))); };
  return {side(size.width), side(size.height)};
}

std::vector<Box> resized_boxes(std::vector<Box> boxes, Size before, Size after) {
  const double across = 1.0 * after.width / before.width;
  const double down = 1.0 * after.height / before.height;
  for (Box& box : boxes) box = {box.x * across, box.y * down, box.width * across, box.height * down};
  return boxes;
}

std::vector<Scene> load_scenes(const Dataset& dataset, SceneSize size, int threads) {
  std::vector<Scene> scenes(dataset.images.size());
  parallel_check_all(scenes.size(), threads, [&](size_t i) {
    const AnnotatedImage& image = dataset.images[i];
    GrayImage gray = read_listed_gray(image, GrayDecoding::fast);
    const Size before = gray.size();
    const Size after = size == SceneSize::whole ? before : size_for_training(before, image.boxes);
    scenes[i] = {after == before ? std::move(gray) : resize(gray, after),
                 resized_boxes(image.boxes, before, after), image.is_background,
                 resized_boxes(image.ignored, before, after)};
  });
  return scenes;
}

}  // namespace haarrier
