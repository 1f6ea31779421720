#include "train/recipe.h"

#include <cmath>

#include "train/tune.h"

namespace haarrier {
namespace {

const double kWindowArea = P("AREA", 24 * 24);
constexpr double kSmallestWindowArea = 12 * 12;
constexpr int kShortestSide = 6;

template <typename Measure>
double quantile_of_boxes(std::span<const Scene* const> scenes, double share, const Measure& measure) {
  std::vector<double> values;
  for (const Scene* scene : scenes) {
    for (const Box& box : scene->boxes) values.push_back(measure(box));
  }
  const auto chosen = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

}  // namespace

Size choose_window(std::span<const Scene* const> scenes) {
  const double aspect = quantile_of_boxes(scenes, 0.5, [](const Box& box) { return box.width / box.height; });
  const double small = quantile_of_boxes(scenes, 0.02, [](const Box& box) { return box.area(); });
  const double area = std::clamp(small, kSmallestWindowArea, kWindowArea);
  const double shorter =
      std::max<double>(kShortestSide, std::rint(std::sqrt(area * std::min(aspect, 1 / aspect))));
  const auto side = [&](double ratio) {
    return static_cast<int>(std::lrint(shorter * std::clamp(ratio, 1.0, 30.0)));
  };
  return {side(aspect), side(1 / aspect)};
}

Recipe choose_recipe(std::span<const Scene* const> scenes, const TrainOptions& options) {
  Recipe recipe;
  recipe.features = {.kind = options.features == FeatureSet::lbp ? FeatureKind::lbp : FeatureKind::haar,
                     .window = options.window ? *options.window : choose_window(scenes),
                     .mode = options.features == FeatureSet::tilted ? HaarMode::all : HaarMode::core,
                     .pairs = options.features != FeatureSet::lbp};
  recipe.augmentation = {.shift = P("SHIFT", 0.04),
                         .zoom = P("ZOOM", 0.06),
                         .stretch = P("STRETCH", 0.05),
                         .degrees = P("DEG", 10),
                         .gamma = P("GAMMA", 0.5)};
  recipe.boost = {.depth = options.depth.value_or(P("DEPTH", 2)),
                  .learning_rate = P("LR", 0.5),
                  .threads = options.threads};
  recipe.boost.search = {size_t(P("RF", 1500)), size_t(P("N1", 1024)), size_t(P("SL", 150)),
                         size_t(P("N2", 4096)), size_t(P("CL", 8)),    size_t(P("FI", 6))};
  recipe.positives = P("NP", 10000);
  recipe.negatives = P("NN", 10000);
  recipe.hit_rate = P("HIT", 0.995);
  recipe.false_alarm_rate = P("FA", 0.4);
  recipe.most_trees = P("MT", 100);
  recipe.work = P("WORK", options.effort == Effort::fast ? 14 : options.effort == Effort::normal ? 85 : 900);
  return recipe;
}

}  // namespace haarrier
