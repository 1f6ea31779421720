#include "samples/lazy_scene.h"

#include "base/check_all.h"
#include "image/resize.h"
#include "io/checksum.h"
#include "io/listed_image.h"
#include "io/shrinking.h"

namespace haarrier {
namespace {

// Among more backgrounds than this, each is visited too seldom to be worth its memory.
constexpr double kMostBackgroundBytes = 400e6;
constexpr double kIgnoredShare = 0.3;

uint32_t checksum_of(const GrayImage& image) {
  return haarrier::checksum_of(image.pixels.data(), image.pixels.size());
}

[[noreturn]] void refuse_change(const AnnotatedImage& file) {
  throw Error(file.path, "has changed since the data set was read",
              "leave the images as they are until training ends");
}

// Objects are looked at in every stage, and drawing a background takes longer than reading one.
int rank_of(const LazyScene& scene) {
  if (!scene.boxes.empty()) return 0;
  return scene.file == nullptr ? 1 : 2;
}

}  // namespace

std::shared_ptr<const GrayImage> LazyScene::image() const {
  if (kept) return kept;
  auto made = std::make_shared<const GrayImage>(make());
  if (file != nullptr && checksum && *checksum != checksum_of(*made)) refuse_change(*file);
  return made;
}

Scene LazyScene::load() const { return {*image(), boxes, is_background, ignored}; }

LazyScene own_scene(Scene scene) {
  const Size size = scene.image.size();
  return {size, std::move(scene.boxes), scene.is_background, std::move(scene.ignored),
          std::make_shared<const GrayImage>(std::move(scene.image))};
}

std::vector<LazyScene> borrow_scenes(std::span<const Scene> scenes) {
  std::vector<LazyScene> borrowed;
  for (const Scene& scene : scenes) {
    borrowed.push_back({scene.image.size(), scene.boxes, scene.is_background, scene.ignored,
                        std::shared_ptr<const GrayImage>(&scene.image, [](const GrayImage*) {})});
  }
  return borrowed;
}

LazyScene scene_on_disk(const AnnotatedImage& image, SceneSize wanted) {
  const Size size = wanted == SceneSize::whole ? image.size : size_for_training(image.size, image.boxes);
  return {.size = size,
          .boxes = resized_boxes(image.boxes, image.size, size),
          .is_background = image.is_background,
          .ignored = resized_boxes(image.ignored, image.size, size),
          .make =
              [&image, size] {
                GrayImage gray = read_listed_gray(image, GrayDecoding::fast);
                if (gray.size() != image.size) refuse_change(image);
                if (size != image.size) return resize(gray, size);
                gray.pixels.shrink_to_fit();
                return gray;
              },
          .file = &image};
}

std::vector<LazyScene*> pointers_to(std::span<LazyScene> scenes) {
  std::vector<LazyScene*> pointers;
  for (LazyScene& scene : scenes) pointers.push_back(&scene);
  return pointers;
}

void check_and_keep(std::span<LazyScene* const> scenes, double bytes, const Workers& workers) {
  std::vector<bool> keeps(scenes.size());
  for (int rank = 0; rank < 3; ++rank) {
    if (rank == 2) bytes = std::min(bytes, kMostBackgroundBytes);
    for (size_t i = 0; i < scenes.size(); ++i) {
      LazyScene& scene = *scenes[i];
      if (!scene.make || rank_of(scene) != rank) continue;
      keeps[i] = scene.pixels() <= bytes;
      if (keeps[i]) {
        bytes -= scene.pixels();
      } else {
        scene.kept.reset();
      }
    }
  }
  parallel_check_all(scenes.size(), workers.threads, [&](size_t i) {
    workers.beat();
    LazyScene& scene = *scenes[i];
    if (keeps[i]) scene.kept = scene.image();
    if (!scene.checksum) scene.checksum = checksum_of(*scene.image());
  });
}

bool is_ignored(const Box& window, std::span<const Box> ignored) {
  return std::ranges::any_of(ignored, [&](const Box& place) {
    const Box shared = intersect(window, place);
    return !shared.empty() && shared.area() >= kIgnoredShare * window.area();
  });
}

}  // namespace haarrier
