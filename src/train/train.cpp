#include "haarrier/train.h"

#include <fmt/format.h>

#include "haarrier/error.h"
#include "model/feature_pool.h"
#include "train/training.h"

namespace haarrier {

void TrainOptions::validate() const {
  constexpr int kShortestSide = 4;
  if (window && (std::min(window->width, window->height) < kShortestSide ||
                 std::max(window->width, window->height) > FeaturePool::kLongestSide)) {
    throw Error("",
                fmt::format("the window is {}x{}, but its sides must be from {} to {}", window->width,
                            window->height, kShortestSide, FeaturePool::kLongestSide),
                "leave it unset, or try about 24x24: the detector scales it up to the object");
  }
  if (depth && (*depth < 1 || *depth > kDeepestTree)) {
    throw Error("", fmt::format("the depth is {}, but it must be from 1 to {}", *depth, kDeepestTree),
                "try 2");
  }
  if (!(augmentation >= 0 && augmentation <= 3)) {
    throw Error("", fmt::format("the augmentation is {}, but it must be from 0 to 3", augmentation),
                "1 is the usual amount");
  }
  if (most_stages < 1) throw Error("", fmt::format("{} stages are too few", most_stages), "allow at least 1");
  DetectOptions{.min_score = min_score, .threads = threads}.validate();
}

Trained train(std::span<const Scene> scenes, const TrainOptions& options) {
  return with_pulse(options, [&](Pulse& pulse) { return train_on({borrow_scenes(scenes)}, options, pulse); });
}

Trained train_on_picture(GrayView picture, GrayView alpha, std::span<const Scene> backgrounds,
                         const TrainOptions& options) {
  if (picture.empty() || (!alpha.empty() && alpha.size() != picture.size())) {
    throw Error("", "the picture is empty, or its opacity is of another size", "give both the same size");
  }
  return with_pulse(options, [&](Pulse& pulse) {
    return train_on({borrow_scenes(backgrounds), picture, alpha}, options, pulse);
  });
}

}  // namespace haarrier
