#include "detect/results.h"

#include <cmath>

#include "detect/group_opencv.h"
#include "detect/group_score.h"

namespace haarrier {
namespace {

constexpr int kDefaultMinNeighbors = 3;
constexpr double kOpenCvTolerance = 0.2;

// How widely a stage's sum would scatter if its trees chose leaves by chance. Margins are measured in this
// unit, as trainers scale their leaves differently.
double spread_of(const Cascade& cascade, int stage) {
  double variance = 0;
  for (;; stage = cascade.stages[stage].parent) {
    for (const Tree& tree : cascade.stages[stage].trees) {
      const auto [low, high] = std::minmax_element(tree.leaves.begin(), tree.leaves.end());
      const double half_range = (1.0 * *high - *low) / 2;
      variance += half_range * half_range;
    }
    if (!cascade.stages[stage].chained) return variance > 0 ? std::sqrt(variance) : 1;
  }
}

// Each window counts as one for having passed, and more for passing clearly.
void weigh_windows(const Cascade& cascade, std::span<const Window> windows, std::vector<Detection>& weighed) {
  weighed.clear();
  int stage = -1;
  double spread = 1;
  for (const Window& window : windows) {
    if (window.stage != stage) {
      stage = window.stage;
      spread = spread_of(cascade, stage);
    }
    const double margin = std::min((window.sum - pass_mark(cascade.stages[stage])) / spread, 100.0);
    weighed.push_back({window.box, 1 + margin, 1, window.sum});
  }
}

}  // namespace

Thresholds thresholds_for(const Cascade& cascade, const DetectOptions& options) {
  const bool by_score = options.grouping == Grouping::score && (cascade.scoring || options.min_score);
  // OpenCV takes a negative count for 0.
  return {std::max(0, options.min_neighbors.value_or(by_score ? 0 : kDefaultMinNeighbors)),
          options.min_score.value_or(by_score && cascade.scoring ? cascade.scoring->min_score : 0)};
}

void make_detections(const Cascade& cascade, std::span<const Window> windows, Size image,
                     const DetectOptions& options, std::vector<Detection>& found) {
  thread_local std::vector<Detection> weighed;
  weigh_windows(cascade, windows, weighed);
  const Thresholds thresholds = thresholds_for(cascade, options);
  if (options.grouping == Grouping::opencv) {
    group_like_opencv(weighed, thresholds.min_neighbors, kOpenCvTolerance, found);
  } else {
    group_by_score(weighed, found);
  }

  // Without a calibration, what OpenCV's default would only just keep scores about a half.
  const Scoring scoring = cascade.scoring.value_or(Scoring{.offset = -std::log(2.0 * kDefaultMinNeighbors)});
  for (Detection& detection : found) {
    const double score = 1 / (1 + std::exp(-scoring.slope * std::log(detection.score) - scoring.offset));
    // Short enough to print whole, so that a file of results ranks just as they do.
    detection.score = std::rint(score * 1e6) / 1e6;
    detection.box = intersect(detection.box, {0, 0, image.width, image.height});
  }
  std::erase_if(found, [&](const Detection& detection) {
    return detection.box.empty() || !thresholds.keep(detection);
  });
}

}  // namespace haarrier
