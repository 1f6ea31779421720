#include "train/recipe.h"

#include <cmath>

#include "samples/staging.h"

namespace haarrier {
namespace {

// A window of this area sees enough detail for most objects, and one of the smallest area for small ones.
constexpr double kWindowArea = 30 * 30;
constexpr double kSmallestWindowArea = 20 * 20;
constexpr double kWindowShare = 0.55;  // Of a small object's area, so that levels lie on both sides of it.
constexpr double kMarginShare = 0.15;
constexpr int kShortestSide = 8;
constexpr double kLeastFirstScale = 0.25;
// With fewer pixels than this to mine, backgrounds are generated.
constexpr double kWantedPixels = 50e6;

constexpr double kMostSamplePixels = 60e6;

struct Budget {
  double work;
  size_t samples;
  SearchEffort search;
  size_t refiner_positives;
  size_t refiner_steps;
};

Budget budget_for(Effort effort) {
  switch (effort) {
    case Effort::fast:
      return {7, 4000, {600, 768, 60, 2048, 4, 3}, 8000, 100'000};
    case Effort::normal:
      return {50, 10000, {1500, 1024, 150, 4096, 8, 6}, 20000, 300'000};
    case Effort::best:
      break;
  }
  return {380, 24000, {3000, 2048, 200, 8192, 12, 8}, 60000, 2'000'000};
}

// A measure of every box, as far as it lies in its image, in rising order.
template <typename Measure>
std::vector<double> measure_boxes(std::span<const LazyScene* const> scenes, const Measure& measure) {
  std::vector<double> values;
  for (const LazyScene* scene : scenes) {
    for (const Box& box : scene->boxes) values.push_back(measure(intersect(box, scene->bounds())));
  }
  std::sort(values.begin(), values.end());
  return values;
}

double quantile(std::span<const double> sorted, double share) {
  return sorted[static_cast<size_t>(share * static_cast<double>(sorted.size()))];
}

std::vector<double> box_areas(std::span<const LazyScene* const> scenes) {
  return measure_boxes(scenes, [](const Box& box) { return box.area(); });
}

// Without the odd one that is far smaller than the rest, as a stray click makes them.
std::vector<double> sound_areas(std::span<const LazyScene* const> scenes) {
  std::vector<double> areas = box_areas(scenes);
  for (size_t strays = areas.size() < 10 ? 0 : 1 + areas.size() / 100; strays > 0; --strays) {
    if (areas[strays] > 6 * areas[strays - 1])
      return {areas.begin() + static_cast<ptrdiff_t>(strays), areas.end()};
  }
  return areas;
}

// A size of about this area and ratio of width to height.
Size size_of(double area, double aspect, int shortest) {
  const double shorter =
      std::max<double>(shortest, std::rint(std::sqrt(area * std::min(aspect, 1 / aspect))));
  const auto side = [&](double ratio) {
    return static_cast<int>(std::lrint(shorter * std::clamp(ratio, 1.0, 30.0)));
  };
  return {side(aspect), side(1 / aspect)};
}

// The objects' typical shape, a little smaller than the small ones among them.
Size choose_window(std::span<const LazyScene* const> scenes) {
  const double aspect =
      quantile(measure_boxes(scenes, [](const Box& box) { return box.width / box.height; }), 0.5);
  return size_of(
      std::clamp(kWindowShare * quantile(sound_areas(scenes), 0.05), kSmallestWindowArea, kWindowArea),
      aspect, kShortestSide);
}

void choose_sizes(std::span<const LazyScene* const> scenes, Recipe& recipe) {
  const Size window = recipe.features.window;
  const double smallest = std::sqrt(quantile(sound_areas(scenes), 0.002) / window.width / window.height);
  recipe.first_scale = std::clamp(std::floor(100 * smallest) / 100, kLeastFirstScale, 1.0);
  const double least_area = 0.6 * recipe.first_scale * recipe.first_scale * window.width * window.height;
  for (const double area : box_areas(scenes)) recipe.out_of_reach += area < least_area;
  // A crop's size says nothing about the objects' in a photo.
  const double scale = recipe.from_crops ? 1 : std::max(0.8 * smallest, 1.0);
  recipe.smallest_object = {static_cast<int>(window.width * scale), static_cast<int>(window.height * scale)};
  recipe.margin = static_cast<int>(kMarginShare * std::min(window.width, window.height));
}

// Crops have nothing beyond their edge to shift or turn into view, and a long object soon turns out of its
// box.
Augmentation choose_augmentation(const Recipe& recipe, size_t objects, double strength) {
  const Size window = recipe.features.window;
  const double length = 1.0 * std::max(window.width, window.height) / std::min(window.width, window.height);
  const double scarcity = objects < 300 ? 1.25 : 1;
  return {.shift = strength * 0.04,
          .zoom = strength * scarcity * 0.06,
          .stretch = strength * scarcity * 0.05,
          .degrees = strength * scarcity * 10 / length,
          .gamma = std::min(strength * 0.5, 1.0)};
}

// As fine as the typical object has pixels for. In a crop it stays clear of the edge, or it would learn that
// objects have smeared borders.
Refiner choose_refiner(std::span<const LazyScene* const> scenes, const Recipe& recipe) {
  const Size window = recipe.features.window;
  Refiner refiner{.cells = size_of(64, 1.0 * window.width / window.height, 3),
                  .context = recipe.from_crops ? -0.15 : 0.3};
  const double side = (1 + refiner.context) * std::sqrt(quantile(sound_areas(scenes), 0.5) /
                                                        refiner.cells.width / refiner.cells.height);
  refiner.cell_pixels = std::clamp(2 * static_cast<int>(std::lrint(side / 2)), 4, 8);
  return refiner;
}

}  // namespace

Recipe choose_recipe(std::span<const LazyScene* const> scenes, const TrainOptions& options) {
  size_t objects = 0;
  size_t crops = 0;
  double pixels = 0;
  for (const LazyScene* scene : scenes) {
    objects += scene->boxes.size();
    crops += is_crop(*scene);
    if (!is_crop(*scene)) pixels += scene->pixels();
  }
  const Budget budget = budget_for(options.effort);
  Recipe recipe{
      .features = {.kind = options.features == FeatureSet::lbp ? FeatureKind::lbp : FeatureKind::haar,
                   .window = options.window ? *options.window : choose_window(scenes),
                   .mode = options.features == FeatureSet::tilted ? HaarMode::all : HaarMode::core,
                   .pairs = options.features != FeatureSet::lbp},
      .from_crops = 2 * crops > objects,
      .generated_pixels = std::max(kWantedPixels * std::min(budget.work / 25, 1.0) - pixels, 0.0),
      .boost = {.learning_rate = 0.5, .search = budget.search, .threads = options.threads},
      .depth = options.depth,

      .hit_rate = 0.997,
      .false_alarm_rate = 0.4,
      .most_trees = 100,
      .most_stages = options.most_stages,
      .work = budget.work,

      .refiner_positives = budget.refiner_positives,
      .refiner_negatives = 2 * budget.refiner_positives,
      .refiner_steps = budget.refiner_steps};
  // A large window gets fewer samples, so that they fit in memory.
  const auto affordable =
      static_cast<size_t>(kMostSamplePixels / recipe.features.window.width / recipe.features.window.height);
  recipe.positives = recipe.negatives = std::min(budget.samples, affordable);
  choose_sizes(scenes, recipe);
  recipe.augmentation = choose_augmentation(recipe, objects, options.augmentation);
  if (options.refiner) recipe.refiner = choose_refiner(scenes, recipe);
  return recipe;
}

}  // namespace haarrier
