#include "detect/upright.h"

#include "detect/scores.h"
#include "detect/search.h"

namespace haarrier {
namespace {

std::span<Target> plan_targets(std::span<const PreparedCascade* const> cascades, Size image,
                               const DetectOptions& options) {
  thread_local std::vector<Target> targets;
  if (targets.size() < cascades.size()) targets.resize(cascades.size());
  for (size_t i = 0; i < cascades.size(); ++i) {
    targets[i].prepared = cascades[i];
    targets[i].windows.clear();
    plan_pyramid(cascades[i]->cascade, image, options, targets[i].layers);
  }
  return {targets.data(), cascades.size()};
}

void rank_windows(const Target& target, GrayView image, const DetectOptions& options,
                  std::vector<Detection>& found) {
  thread_local std::vector<Proposal> proposals;
  const Cascade& cascade = target.prepared->cascade;
  make_proposals(cascade, image, target.windows, options, proposals);
  rank_proposals(proposals, scoring_for(cascade, options), options.grouping, found);
}

// Goes down the sizes until the windows are too small to change the largest box.
void search_from_largest(GrayView image, const DetectOptions& options, Target& target) {
  thread_local std::vector<Detection> found;
  for (auto layer = target.layers.rbegin(); layer != target.layers.rend();) {
    const int last_level = layer->level;
    const double stop_scale = layer->scale / 1.4;
    while (layer != target.layers.rend() && layer->scale > stop_scale) ++layer;
    const Layer& smallest = *std::prev(layer);
    search_levels(image, options.mask, {&target, 1}, smallest.level, last_level, options.threads);
    rank_windows(target, image, options, found);
    finish_detections(target.prepared->cascade, options, image.size(), found);
    if (std::any_of(found.begin(), found.end(),
                    [&](const Detection& d) { return d.box.width >= 2 * smallest.box.width; }))
      return;
  }
}

}  // namespace

void find_upright(std::span<const PreparedCascade* const> cascades, GrayView image,
                  const DetectOptions& options, std::span<std::vector<Detection>> found) {
  const std::span<Target> targets = plan_targets(cascades, image.size(), options);
  if (!options.largest_only)
    search_levels(image, options.mask, targets, INT32_MIN, INT32_MAX, options.threads);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (options.largest_only) search_from_largest(image, options, targets[i]);
    rank_windows(targets[i], image, options, found[i]);
  }
}

std::vector<Proposal> find_proposals(const PreparedCascade& prepared, GrayView image,
                                     const DetectOptions& options) {
  const std::span<Target> targets = plan_targets({{&prepared}}, image.size(), options);
  search_levels(image, options.mask, targets, INT32_MIN, INT32_MAX, options.threads);
  std::vector<Proposal> proposals;
  make_proposals(prepared.cascade, image, targets[0].windows, options, proposals);
  return proposals;
}

}  // namespace haarrier
