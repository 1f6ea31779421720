#include "train/handover.h"

#include <utility>

#include "train/patch_tile.h"
#include "train/work.h"

namespace haarrier {
namespace {

// The share of the held-out objects that later stages may cost.
constexpr double kBearableLoss = 0.015;
// With fewer objects than this, the refiner takes over as early as it can afford to.
constexpr double kFewObjects = 100;

// The refiner may take this many times as long as the scan.
constexpr double kMostRefinerShare = 1.5;
// A refiner that takes this share of what it can afford costs too little to save on.
constexpr double kCheapShare = 0.08;

// More would cost time and add little to what the refiner sees.
constexpr int kEnoughSoftTrees = 120;

// For each number of stages, how many of the objects have a window near them that passes so many.
std::vector<int> survivors_by_stage(const Cascade& cascade, std::span<const Object> objects, Random random,
                                    const Workers& workers) {
  constexpr int kWindowsPerObject = 12;
  const PreparedCascade prepared(cascade);
  std::vector<int> survivors(cascade.stages.size() + 1);
  GrayImage patch(cascade.window);
  const LazyScene* scene = nullptr;
  std::shared_ptr<const GrayImage> image;
  for (const Object& object : objects) {
    workers.beat();
    if (std::exchange(scene, object.scene) != object.scene) image = scene->image();
    int furthest = 0;
    for (int i = 0; i < kWindowsPerObject; ++i) {
      draw_copy(*image, choose_copy(object.box, {.shift = 0.07, .zoom = 0.12}, cascade.window, random),
                patch);
      const Verdict verdict =
          prepared.judge.judge(integrate_patch(prepared.layout, cascade.kind, prepared.has_tilted, patch));
      furthest = std::max(furthest, verdict.stage + (verdict.outcome == Verdict::accepted));
    }
    for (int stages = 0; stages <= furthest; ++stages) ++survivors[stages];
  }
  return survivors;
}

}  // namespace

void hand_over(Trained& trained, std::span<const Object> held_out, bool are_crops, Random random,
               const Workers& workers) {
  const std::vector<StageSummary>& stages = trained.summary.stages;
  const int count = static_cast<int>(stages.size());
  double nodes_per_window = 0;
  for (int i = 0; i < count; ++i)
    nodes_per_window += stages[i].reached_by * count_nodes(trained.cascade.stages[i]);
  const double affordable_rate = kMostRefinerShare * scan_work(nodes_per_window) / kWorkPerRefinedWindow;
  // A few held-out objects say little, so the number trained on sets a limit too. Crops say little as well,
  // as they are tidier than objects in photos.
  const double scarcity = std::clamp(kFewObjects / trained.summary.objects, are_crops ? 0.7 : 0.0, 1.0);
  const double least_rate = affordable_rate * std::max(scarcity * scarcity / 2, kCheapShare);

  int kept = 1;
  while (kept < count && stages[kept].reached_by > affordable_rate) ++kept;
  const std::vector<int> survivors = survivors_by_stage(trained.cascade, held_out, random, workers);
  const double fewest = survivors[kept] - kBearableLoss * static_cast<double>(held_out.size());
  while (kept < count && survivors[kept + 1] >= fewest &&
         stages[kept].reached_by * stages[kept].false_alarm_rate > least_rate)
    ++kept;
  Extras& extras = *trained.cascade.extras;
  extras.soft_stages = 0;
  extras.ignored_stages = count - kept;
  for (int trees = 0; extras.ignored_stages > 0 && trees < kEnoughSoftTrees; --extras.ignored_stages) {
    trees += stages[kept + extras.soft_stages++].trees;
  }
}

void choose_false_alarms(const Trained& trained, size_t count, Random random,
                         std::vector<Origin>& false_alarms) {
  // Those mined for the stages that it replaces and the one before, and earlier ones if these are too few.
  const Extras& extras = *trained.cascade.extras;
  size_t relevant = 0;
  for (const StageSummary& stage :
       std::span(trained.summary.stages).last(extras.soft_stages + extras.ignored_stages + 1)) {
    relevant += stage.negatives_mined;
  }
  relevant = std::min(std::max(relevant, count), false_alarms.size());
  false_alarms.erase(false_alarms.begin(), false_alarms.end() - static_cast<ptrdiff_t>(relevant));
  random.shuffle(false_alarms);
  false_alarms.resize(std::min(relevant, count));
}

}  // namespace haarrier
