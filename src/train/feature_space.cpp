#include "train/feature_space.h"

#include "detect/judge.h"
#include "image/integral.h"
#include "train/patch_tile.h"

namespace haarrier {
namespace {

constexpr int kMostGridCells = 40 * 40;
constexpr int kHogStep = 4;
constexpr double kPairShare = 0.7;

int grid_step(const FeatureChoice& choice) {
  if (choice.kind == FeatureKind::hog) return kHogStep;
  const Size window = choice.window;
  int step = 1;
  while ((window.width / step) * (window.height / step) > kMostGridCells &&
         std::min(window.width, window.height) / (step + 1) >= 3)
    ++step;
  return step;
}

Feature rescaled(Feature feature, int times, int over) {
  for (WeightedRect& part : feature.parts) {
    Rect& rect = part.rect;
    rect = {rect.x * times / over, rect.y * times / over, rect.width * times / over,
            rect.height * times / over};
  }
  return feature;
}

bool is_pair(const Feature& feature) { return feature.parts[1].weight == 1; }

Feature pair_of(const Rect& first, const Rect& second) { return {{{{first, -1}, {second, 1}}}}; }

bool is_valid_pair(const Feature& pair, Size grid) {
  const auto fits = [&](const Rect& rect) {
    return !rect.empty() && intersect(rect, {0, 0, grid.width, grid.height}) == rect;
  };
  return fits(pair.parts[0].rect) && fits(pair.parts[1].rect) && pair.parts[0].rect != pair.parts[1].rect;
}

}  // namespace

FeatureSpace::FeatureSpace(const FeatureChoice& choice)
    : choice_(choice),
      step_(grid_step(choice)),
      grid_{choice.window.width / step_, choice.window.height / step_},
      tables_(choice.kind == FeatureKind::hog                                    ? kGradientBins + 1
              : choice.kind == FeatureKind::haar && choice.mode == HaarMode::all ? 2
                                                                                 : 1),
      pitches_{1, grid_.width + 1, (grid_.width + 1) * (grid_.height + 1)},
      pool_(choice.kind, choice.kind == FeatureKind::hog ? choice.window : grid_, choice.mode),
      layout_(choice.window) {}

Feature FeatureSpace::from_pool(int64_t index) const {
  return kind() == FeatureKind::hog ? rescaled(pool_.feature(index), 1, step_) : pool_.feature(index);
}

Feature FeatureSpace::random_pair(Random& random) const {
  for (;;) {
    const auto side = [&](int room) { return random.between(1, random.between(1, std::max(room / 2, 1))); };
    const Size size{side(grid_.width), side(grid_.height)};
    const Rect first{random.between(0, grid_.width - size.width),
                     random.between(0, grid_.height - size.height), size.width, size.height};
    const int reach = random.between(1, std::max(grid_.width, grid_.height) / 2);
    const Rect second{first.x + random.between(-reach, reach), first.y + random.between(-reach, reach),
                      size.width, size.height};
    if (const Feature pair = pair_of(first, second); is_valid_pair(pair, grid_)) return pair;
  }
}

void FeatureSpace::draw(size_t count, Random& random, std::vector<Feature>& out) const {
  const auto size = static_cast<size_t>(pool_.size());
  for (size_t i = 0; i < std::min(count, size); ++i) {
    if (choice_.pairs && random.chance(kPairShare)) {
      out.push_back(random_pair(random));
    } else {
      out.push_back(from_pool(static_cast<int64_t>(count < size ? random.below(size) : i)));
    }
  }
}

std::vector<Feature> FeatureSpace::neighbors(const Feature& feature) const {
  if (!is_pair(feature)) return pool_.neighbors(feature);
  std::vector<Feature> found;
  const Rect first = feature.parts[0].rect;
  const Rect second = feature.parts[1].rect;
  for (const Rect& move : kSmallMoves) {
    const auto moved = [&](const Rect& r) {
      return Rect{r.x + move.x, r.y + move.y, r.width + move.width, r.height + move.height};
    };
    found.push_back(pair_of(moved(first), moved(second)));
    if (move.width != 0 || move.height != 0) continue;
    found.back() = pair_of(moved(first), second);
    found.push_back(pair_of(first, moved(second)));
  }
  std::erase_if(found, [&](const Feature& pair) { return !is_valid_pair(pair, grid_); });
  return found;
}

bool FeatureSpace::contains(const Feature& feature) const {
  if (!choice_.pairs || !is_pair(feature)) return pool_.index_of(feature).has_value();
  return feature == pair_of(feature.parts[0].rect, feature.parts[1].rect) && is_valid_pair(feature, grid_);
}

Feature FeatureSpace::to_window(Feature feature) const { return rescaled(feature, step_, 1); }

float FeatureSpace::encode(GrayView patch, uint32_t* entries) const {
  const uint32_t* tables = integrate_patch(layout_, kind(), tables_ == 2, patch);
  for (int table = 0; table < tables_; ++table) {
    for (int y = 0; y <= grid_.height; ++y) {
      const uint32_t* row = tables + table * layout_.table_size + layout_.table_offset(0, y * step_);
      for (int x = 0; x <= grid_.width; ++x) *entries++ = row[x * step_];
    }
  }
  return window_gain(kind(), layout_, tables);
}

}  // namespace haarrier
