#include "held_out.h"

#include <deque>
#include <limits>

#include "base/random.h"
#include "detect/prepared.h"
#include "image/resize.h"
#include "image/stretch.h"
#include "samples/view.h"
#include "train/patch_tile.h"

namespace haarrier::bench {
namespace {

constexpr int kWindowsPerBackground = 100;

using Rank = std::pair<size_t, double>;

class Ranker {
 public:
  explicit Ranker(const Cascade& cascade) : whole_(cascade) {
    for (Stage stage : cascade.stages) {
      stage.parent = -1;
      stage.threshold = std::numeric_limits<float>::lowest();
      stages_.emplace_back(Cascade{cascade.kind, cascade.window, cascade.features, {stage}});
    }
  }

  Rank operator()(GrayView patch) const {
    const uint32_t* tables = integrate_patch(whole_.layout, whole_.cascade.kind, whole_.has_tilted, patch);
    for (size_t i = 0;; ++i) {
      const Verdict verdict = stages_[i].judge.judge(tables);
      if (verdict.outcome != Verdict::accepted) return {0, -INFINITY};
      if (verdict.sum < pass_mark(whole_.cascade.stages[i])) return {i, verdict.sum};
      if (i + 1 == stages_.size()) return {i + 1, verdict.sum};
    }
  }

 private:
  PreparedCascade whole_;
  std::deque<PreparedCascade> stages_;
};

}  // namespace

Accuracy judge_held_out(const Cascade& cascade, std::span<const Scene> objects,
                        std::span<const Scene> backgrounds) {
  const Ranker rank(cascade);
  const Size window = cascade.window;
  std::vector<Rank> positives;
  for (const Scene& plain : objects) {
    for (const Scene& scene : {plain, view_of(plain, 1)}) {
      for (const Box& box : scene.boxes) positives.push_back(rank(crop_to(scene.image, box, window)));
    }
  }
  std::vector<Rank> negatives;
  Random random(1);
  for (const Scene& scene : backgrounds) {
    for (int i = 0; i < kWindowsPerBackground; ++i) {
      const double scale = random.uniform(1, 5);
      const Size size{std::max(window.width, static_cast<int>(scene.image.width / scale)),
                      std::max(window.height, static_cast<int>(scene.image.height / scale))};
      const Rect place{random.between(0, size.width - window.width),
                       random.between(0, size.height - window.height), window.width, window.height};
      negatives.push_back(rank(resize(scene.image, size, place)));
    }
  }
  std::sort(negatives.begin(), negatives.end());
  const auto share_passing = [&](const std::vector<Rank>& ranks) {
    return 1.0 *
           std::count_if(ranks.begin(), ranks.end(),
                         [&](Rank r) { return r.first == cascade.stages.size(); }) /
           ranks.size();
  };
  double wins = 0;
  for (const Rank& positive : positives) {
    const auto [first_tie, first_above] = std::equal_range(negatives.begin(), negatives.end(), positive);
    wins += (first_tie - negatives.begin()) + (first_above - first_tie) / 2.0;
  }
  return {share_passing(positives), share_passing(negatives), wins / positives.size() / negatives.size()};
}

}  // namespace haarrier::bench
