#include "detect/proposals.h"

#include <cmath>

#include "base/parallel.h"
#include "detect/group_opencv.h"
#include "detect/group_score.h"
#include "detect/refine.h"
#include "detect/scores.h"

namespace haarrier {
namespace {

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

// Each window counts as one for having passed, and more for passing clearly. One that soft stages would have
// rejected counts less.
void weigh_windows(const Cascade& cascade, std::span<const Window> windows, std::vector<Detection>& weighed) {
  weighed.clear();
  int stage = -1;
  double spread = 1;
  for (const Window& window : windows) {
    if (window.stage != stage) {
      stage = window.stage;
      spread = spread_of(cascade, stage);
    }
    const float mark = pass_mark(cascade.stages[stage]);
    const double margin = std::clamp((window.sum - (std::isfinite(mark) ? mark : 0)) / spread, -100.0, 100.0);
    const double doubt = 1 - margin;
    weighed.push_back({window.box, margin >= 0 ? 1 + margin : 1 / (doubt * doubt * doubt), 1, window.sum});
  }
}

void refine_all(const Refiner& refiner, GrayView image, int threads, std::span<Proposal> proposals) {
  thread_local Mipmap own_mipmap;
  own_mipmap.reset(image);
  const Mipmap& mipmap = own_mipmap;
  parallel_for(proposals.size(), threads, [&](size_t i) {
    const Refined refined = refine(refiner, mipmap, to_box(proposals[i].detection.box));
    proposals[i].opinion = refined.opinion;
    proposals[i].detection.box = to_rect(refined.box);
  });
}

}  // namespace

void make_proposals(const Cascade& cascade, GrayView image, std::span<const Window> windows,
                    const DetectOptions& options, std::vector<Proposal>& proposals) {
  thread_local std::vector<Detection> weighed;
  thread_local std::vector<Detection> groups;
  weigh_windows(cascade, windows, weighed);
  if (options.grouping == Grouping::opencv) {
    // Under rotation, the threshold is for the total over neighbouring angles.
    const int min_neighbors = thresholds_for(cascade, options).min_neighbors;
    group_like_opencv(weighed, options.rotate > 0 ? std::min(min_neighbors, 1) : min_neighbors,
                      kOpenCvTolerance, groups);
  } else {
    merge_windows(weighed, groups);
  }
  proposals.clear();
  for (const Detection& group : groups) proposals.push_back({group, std::log(group.score)});
  const Extras* extras = extras_in_use(cascade, options);
  if (extras && extras->refiner && !proposals.empty())
    refine_all(*extras->refiner, image, options.threads, proposals);
}

}  // namespace haarrier
