#include "train/miner.h"

#include <cmath>

#include "detect/scanner.h"
#include "image/resize.h"
#include "samples/view.h"

namespace haarrier {
namespace {

// A window that overlaps an object this much (IoU) is no false alarm.
constexpr double kNearMiss = 0.3;
// A stage's negatives should come from at least this many scenes.
constexpr size_t kScenesPerStage = 500;
constexpr int kBandRows = 32;
constexpr double kMostPixelsPerVisit = 2e6;

double windows_in(const Layer& layer, int rows) {
  return 1.0 * divide_up(layer.positions.width, layer.step) * divide_up(rows, layer.step);
}

void drop_near(std::span<const Box> objects, std::vector<Window>& found) {
  std::erase_if(found, [&](const Window& hit) {
    return std::any_of(objects.begin(), objects.end(),
                       [&](const Box& box) { return iou(box, to_box(hit.box)) >= kNearMiss; });
  });
}

std::vector<Box> suspects_among(std::span<const Window> found, double suspect_sum) {
  std::vector<Box> suspects;
  for (const Window& hit : found) {
    if (hit.sum >= suspect_sum) suspects.push_back(to_box(hit.box));
  }
  return suspects;
}

}  // namespace

Miner::Miner(std::vector<const LazyScene*> scenes, int views, Random random, Workers workers)
    : scenes_(std::move(scenes)), views_(views), random_(random), workers_(std::move(workers)) {
  random_.shuffle(scenes_);
  for (const LazyScene* scene : scenes_)
    mean_pixels_ += scene->pixels() / static_cast<double>(scenes_.size());
}

Mined Miner::visit(const PreparedCascade& prepared, const MiningRequest& request, size_t turn,
                   const Visit& plan) const {
  Random random = random_.fork(2 * turn + (plan.share < 1));
  const Size window = prepared.cascade.window;
  // Until scenes are scanned whole, their plain view and its mirror image have windows to spare.
  const int view = static_cast<int>(turn / scenes_.size() % (plan.share < 1 ? std::min(views_, 2) : views_));
  const size_t index = turn % scenes_.size();
  Scene scene = view_of(scenes_[index]->load(), view);
  const bool objects_are_false = view == 1 && request.mirrored_objects_are_false;
  if (objects_are_false) scene.boxes.clear();

  // Another scale factor each time gives other windows.
  std::vector<Layer> layers;
  plan_pyramid(prepared.cascade, scene.image.size(), {.scale_factor = random.uniform(1.15, 1.3)}, layers);
  Mined mined{Patches(window)};
  std::vector<Window> found;
  const double share =
      std::min(plan.share, kMostPixelsPerVisit / static_cast<double>(scene.image.pixels.size()));
  for (const Layer& layer : layers) {
    const int band = share < 1 ? kBandRows : prepared.layout.rows;
    const Scan scan{&prepared, layer, &found};
    for (int top = 0; top < layer.positions.height; top += band) {
      if (!random.chance(share)) continue;
      const int bottom = std::min(top + band, layer.positions.height);
      scan_rows(scene.image, {}, {&scan, 1}, top, bottom);
      mined.windows += windows_in(layer, bottom - top);
    }
  }
  drop_near(scene.boxes, found);
  std::erase_if(found, [&](const Window& hit) { return is_ignored(to_box(hit.box), scene.ignored); });
  if (!scene.is_background && !objects_are_false)
    drop_near(suspects_among(found, request.suspect_sum), found);
  mined.passed = static_cast<double>(found.size());
  for (size_t i = 0; i < std::min(plan.most, found.size()); ++i) {
    std::swap(found[i], found[i + random.below(found.size() - i)]);
    const Window& hit = found[i];
    const Layer& layer = layers[hit.level - layers[0].level];
    const Rect part{hit.corner.x - layer.margin, hit.corner.y - layer.margin, window.width, window.height};
    mined.patches.add(resize(scene.image, layer.size, part), hit.sum);
    mined.origins.push_back({index, view, hit.box, objects_are_false});
  }
  return mined;
}

Mined Miner::mine(const PreparedCascade& prepared, const MiningRequest& request) {
  const size_t spread = std::min(kScenesPerStage, 2 * scenes_.size());
  const size_t most = divide_up(2 * request.count, spread);
  // Scanning some times more than is taken keeps a scene's negatives from all being neighbours.
  const double share = 8.0 * static_cast<double>(most) / (request.expected_rate * mean_pixels_);
  Visit plan{share < 0.5 ? std::max(share, 0.01) : 1, most};

  Mined total{Patches(prepared.cascade.window)};
  // Not the thread count, which must not change the result.
  constexpr size_t kScenesAtOnce = 32;
  const size_t most_turns = std::max(views_ * scenes_.size(), 2 * kScenesPerStage);
  for (size_t turns = 0;
       total.patches.size() < request.count && total.windows < request.most_windows && turns < most_turns;
       turns += kScenesAtOnce) {
    std::vector<Mined> batch(kScenesAtOnce, {Patches(prepared.cascade.window)});
    size_t& turn = plan.share < 1 ? position_.glances : position_.full_scans;
    workers_.for_each(batch.size(), [&](size_t i) { batch[i] = visit(prepared, request, turn + i, plan); });
    turn += batch.size();
    for (const Mined& mined : batch) {
      total.patches.append(mined.patches);
      total.origins.insert(total.origins.end(), mined.origins.begin(), mined.origins.end());
      total.windows += mined.windows;
      total.passed += mined.passed;
    }
    // The guess was too high: look at more of each scene.
    if (total.patches.size() * spread * 2 < request.count * (turns + kScenesAtOnce))
      plan.share = plan.share < 0.25 ? 2 * plan.share : 1;
    if (request.on_progress) request.on_progress(total.windows);
  }
  return total;
}

}  // namespace haarrier
