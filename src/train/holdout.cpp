#include "train/holdout.h"

#include <cmath>

namespace haarrier {
namespace {

constexpr size_t kFewestAnnotated = 40;
constexpr double kShare = 1.0 / 8;
// Of each kind. More would take long to check and tell little more.
constexpr size_t kMostHeldOut = 300;
constexpr double kMostPixels = 40e6;
constexpr size_t kRuns = 6;

void divide(const std::vector<const LazyScene*>& scenes, bool holds_out, Holdout& result) {
  if (scenes.empty()) return;
  double pixels = 0;
  for (const LazyScene* scene : scenes) pixels += scene->pixels();
  const double share = holds_out ? std::min(kShare, kMostPixels / (pixels + 1)) : 0;
  const size_t count =
      std::min(static_cast<size_t>(std::ceil(share * static_cast<double>(scenes.size() - 1))), kMostHeldOut);
  const size_t runs = std::min(count, kRuns);
  std::vector<bool> held(scenes.size());
  for (size_t run = 0; run < runs; ++run) {
    const size_t length = (run + 1) * count / runs - run * count / runs;
    std::fill_n(
        held.begin() + static_cast<ptrdiff_t>((2 * run + 1) * scenes.size() / (2 * runs) - length / 2),
        length, true);
  }
  for (size_t i = 0; i < scenes.size(); ++i)
    (held[i] ? result.validation : result.training).push_back(scenes[i]);
}

}  // namespace

Holdout hold_out(std::span<const LazyScene> scenes) {
  std::vector<const LazyScene*> annotated;
  std::vector<const LazyScene*> backgrounds;
  for (const LazyScene& scene : scenes) (scene.boxes.empty() ? backgrounds : annotated).push_back(&scene);
  Holdout result;
  divide(annotated, annotated.size() >= kFewestAnnotated, result);
  divide(backgrounds, annotated.size() >= kFewestAnnotated, result);
  return result;
}

}  // namespace haarrier
