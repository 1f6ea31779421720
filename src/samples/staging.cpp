#include "samples/staging.h"

#include <cmath>
#include <numbers>

#include "haarrier/error.h"
#include "image/cutout.h"
#include "image/warp.h"
#include "samples/backgrounds.h"
#include "samples/camera.h"

namespace haarrier {
namespace {

constexpr Size kSceneSize{320, 240};

Rect opaque_part(GrayView alpha) {
  int left = alpha.width;
  int top = alpha.height;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < alpha.height; ++y) {
    for (int x = 0; x < alpha.width; ++x) {
      if (alpha.row(y)[x] < 32) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  if (right == 0) throw Error("", "the picture is transparent all over", "give one that shows the object");
  return {left, top, right - left, bottom - top};
}

// A random part of a random background, if there are any; a generated one now and then regardless.
GrayImage backdrop(std::span<const LazyScene* const> backgrounds, Random& random) {
  if (backgrounds.empty() || random.chance(0.3)) return draw_background(kSceneSize, Random(random.next()));
  const auto pixels = backgrounds[random.below(backgrounds.size())]->image();
  const GrayImage& source = *pixels;
  const double scale = random.uniform(0.5, 1) * std::min(1.0 * source.width / kSceneSize.width,
                                                         1.0 * source.height / kSceneSize.height);
  const double width = scale * kSceneSize.width;
  const double height = scale * kSceneSize.height;
  GrayImage image(kSceneSize);
  warp(source,
       place_over({random.uniform(0, source.width - width), random.uniform(0, source.height - height), width,
                   height},
                  kSceneSize),
       kSceneSize, image.pixels.data());
  return image;
}

void try_to_paste(const Cutout& cutout, Scene& scene, Random& random) {
  const Size size = cutout.size();
  const Turn turn{random.within(0.45), random.within(0.45), random.within(15 * std::numbers::pi / 180)};
  const Quad quad = project(size, turn, random.uniform(2, 5) * std::max(size.width, size.height));
  const Box bounds = bounds_of(quad);
  const double root = random.uniform(5.2, 11);
  const double scale =
      std::min({root * root / std::sqrt(bounds.area()), 0.95 * kSceneSize.width / bounds.width,
                0.95 * kSceneSize.height / bounds.height});
  Box box{0, 0, scale * bounds.width, scale * bounds.height};
  box.x = random.uniform(0, kSceneSize.width - box.width);
  box.y = random.uniform(0, kSceneSize.height - box.height);
  if (std::any_of(scene.boxes.begin(), scene.boxes.end(),
                  [&](const Box& other) { return iou(box, other) > 0; }))
    return;
  const double gain = random.uniform(0.5, 1.15);
  const double pivot = random.uniform(0, 200);
  cutout.paste(remapped(quad, bounds, box), scene.image, {gain, (1 - gain) * pivot + random.within(25)});
  scene.boxes.push_back(box);
}

}  // namespace

std::vector<LazyScene> stage_backgrounds(double pixels, Size window, Random random) {
  const Size size{std::max(kSceneSize.width, 2 * window.width),
                  std::max(kSceneSize.height, 2 * window.height)};
  std::vector<LazyScene> scenes(static_cast<size_t>(std::ceil(pixels / size.width / size.height)),
                                {.size = size, .is_background = true});
  for (size_t i = 0; i < scenes.size(); ++i) {
    const Random start = random.fork(i);
    scenes[i].make = [size, start] {
      Random own = start;
      GrayImage image = draw_background(size, Random(own.next()));
      photograph(image, own);
      return image;
    };
  }
  return scenes;
}

std::vector<LazyScene> stage_picture(GrayView picture, GrayView alpha, std::span<const LazyScene> backgrounds,
                                     size_t count, Random random, const Workers& workers) {
  const Rect part = alpha.empty() ? picture.bounds() : opaque_part(alpha);
  const Cutout cutout(picture.crop(part), alpha.empty() ? alpha : alpha.crop(part));
  std::vector<const LazyScene*> empty;
  for (const LazyScene& scene : backgrounds) {
    if (scene.boxes.empty() && scene.ignored.empty()) empty.push_back(&scene);
  }
  std::vector<LazyScene> scenes(count);
  workers.for_each(count, [&](size_t i) {
    Random own = random.fork(i);
    Scene scene{backdrop(empty, own)};
    for (int attempt = 0; attempt < 6; ++attempt) try_to_paste(cutout, scene, own);
    photograph(scene.image, own);
    scenes[i] = own_scene(std::move(scene));
  });
  return scenes;
}

bool is_crop(const LazyScene& scene) {
  return scene.boxes.size() == 1 && iou(scene.boxes[0], scene.bounds()) > 0.8;
}

LazyScene stage_crop(const LazyScene& crop, Random random) {
  const Size size = crop.size;
  const double scale =
      random.uniform(1, 1.5) * std::min(1.0, 100 / std::sqrt(1.0 * size.width * size.height));
  const Box place{scale * size.width / 2, scale * size.height / 2, scale * size.width, scale * size.height};
  const Size whole{static_cast<int>(2 * place.width) + 1, static_cast<int>(2 * place.height) + 1};
  const auto draw = [&crop, size, place, whole, random] {
    Random own = random;
    GrayImage image = draw_background(whole, own);
    // Crops tend to be better aligned and cleaner than objects in photos.
    const double length = std::max(place.width, place.height) / std::min(place.width, place.height);
    const Quad leaning = project(size, {0, 0, own.within(0.3 / length)}, 10.0 * (size.width + size.height));
    const Box centred{-size.width / 2.0, -size.height / 2.0, 1.0 * size.width, 1.0 * size.height};
    Cutout(*crop.image()).paste(remapped(leaning, centred, place), image);
    photograph(image, own);
    return image;
  };
  return {.size = whole, .boxes = {place}, .make = draw};
}

}  // namespace haarrier
