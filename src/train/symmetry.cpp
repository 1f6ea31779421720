#include "train/symmetry.h"

#include <numeric>

#include "image/cutout.h"
#include "train/open_cascade.h"
#include "train/patch_tile.h"

namespace haarrier {
namespace {

constexpr size_t kSamples = 600;
constexpr int kStumps = 16;
// The share of objects told from their mirror image, from which they count as lopsided.
constexpr double kLopsided = 0.85;

Patches mirrored(const Patches& patches) {
  Patches result(patches.window());
  GrayImage patch(patches.window());
  for (size_t i = 0; i < patches.size(); ++i) {
    for (int y = 0; y < patch.height; ++y)
      std::reverse_copy(patches[i].row(y), patches[i].row(y) + patch.width, patch.row(y));
    result.add(patch);
  }
  return result;
}

}  // namespace

bool is_safe_to_mirror(std::span<const Object> objects, const Recipe& recipe, Random random) {
  // The letters of a word need more pixels than its outline does.
  const int zoom = std::min(recipe.features.window.width, recipe.features.window.height) < 20 ? 2 : 1;
  const Size window{std::min(zoom * recipe.features.window.width, 128),
                    std::min(zoom * recipe.features.window.height, 128)};
  const PreparedCascade open(open_cascade(FeatureKind::haar, window));
  const auto draw = [&](std::span<const Object> some) {
    return draw_positives(some, {.shift = 0.01, .zoom = 0.01}, kSamples, open, Random(random.next()),
                          recipe.workers());
  };
  const auto half = divide_up<size_t>(objects.size(), 2);
  const Patches fitted = draw(objects.first(half));
  const Patches checked = draw(objects.last(std::max<size_t>(objects.size() - half, 1)));
  if (fitted.empty() || checked.empty()) return false;

  const FeatureSpace space({.window = window});
  Booster booster(space, {.search = {.random_features = 500, .shortlist = 50, .climbs = 4, .finalists = 2},
                          .threads = recipe.boost.threads,
                          .beat = recipe.boost.beat});
  booster.reset(fitted, mirrored(fitted));
  Cascade cascade{.window = window, .stages = {{.threshold = -kStumps}}};
  for (int i = 0; i < kStumps; ++i) {
    if (auto stump = booster.add_tree(random, cascade.features)) cascade.stages[0].trees.push_back(*stump);
  }

  const TileLayout layout(window);
  const Judge judge(cascade, layout);
  const auto sum_of = [&](GrayView patch) {
    return judge.judge(integrate_patch(layout, cascade.kind, false, patch)).sum;
  };
  const Patches flipped = mirrored(checked);
  size_t told_apart = 0;
  for (size_t i = 0; i < checked.size(); ++i) told_apart += sum_of(checked[i]) > sum_of(flipped[i]);
  return static_cast<double>(told_apart) < kLopsided * static_cast<double>(checked.size());
}

double likeness_to_mirror_image(GrayView picture, GrayView alpha) {
  constexpr double kCells = 40 * 40;
  const double scale = std::min(std::sqrt(kCells / picture.width / picture.height), 1.0);
  const Size size{static_cast<int>(std::ceil(scale * picture.width)),
                  static_cast<int>(std::ceil(scale * picture.height))};
  const Cutout cutout(picture, alpha);
  double least = 1;
  // What is transparent shows against one of these.
  for (const uint8_t ground : {0, 255}) {
    GrayImage small(size, ground);
    cutout.paste(corners_of_box(to_box(GrayView(small).bounds())), small);
    const double mean = std::accumulate(small.pixels.begin(), small.pixels.end(), 0.0) /
                        static_cast<double>(small.pixels.size());
    double variance = 0;
    double covariance = 0;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        variance += (small.row(y)[x] - mean) * (small.row(y)[x] - mean);
        covariance += (small.row(y)[x] - mean) * (small.row(y)[size.width - 1 - x] - mean);
      }
    }
    if (variance > 0) least = std::min(least, covariance / variance);
  }
  return least;
}

}  // namespace haarrier
