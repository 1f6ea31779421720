#include "train/haste.h"

#include <cmath>

#include "train/work.h"

namespace haarrier {

bool is_usable(const ChainState& state) { return state.summaries.size() >= 5 || state.pass_rate < 0.01; }

Recipe in_haste(Recipe recipe) {
  recipe.refiner_positives = 3000;
  recipe.refiner_negatives = 6000;
  recipe.refiner_steps = 40'000;
  return recipe;
}

void thin_out_for_haste(const Trained& trained, std::vector<LazyScene>& scenes) {
  constexpr double kMostWork = 2;
  constexpr size_t kFewestObjects = 25;
  const Extras& extras = *trained.cascade.extras;
  const std::vector<StageSummary>& stages = trained.summary.stages;
  const StageSummary& last = stages[stages.size() - extras.soft_stages - extras.ignored_stages - 1];
  double nodes_per_window = 0;
  for (size_t i = 0; i < stages.size(); ++i)
    nodes_per_window += stages[i].reached_by * count_nodes(trained.cascade.stages[i]);
  // A pyramid has about a window for each pixel, and is scanned once more as OpenCV would.
  const double work_per_pixel =
      2 * scan_work(nodes_per_window) + last.reached_by * last.false_alarm_rate * kWorkPerRefinedWindow;
  double work = 0;
  size_t objects = 0;
  for (const LazyScene& scene : scenes) {
    work += work_per_pixel * scene.pixels();
    objects += scene.boxes.size();
  }

  const size_t step = std::min(static_cast<size_t>(std::ceil(work / kMostWork)), objects / kFewestObjects);
  if (step <= 1) return;
  std::vector<LazyScene> chosen;
  for (size_t i = 0; i < scenes.size(); i += step) chosen.push_back(scenes[i]);
  scenes = std::move(chosen);
}

}  // namespace haarrier
