#include "haarrier/detector.h"

#include <fmt/core.h>

#include <cmath>

#include "detect/results.h"
#include "detect/search.h"
#include "haarrier/error.h"

namespace haarrier {
namespace {

// A tile's offsets must fit 31 bits.
constexpr int kLongestWindowSide = 8192;

Cascade checked(Cascade cascade) {
  cascade.validate();
  const Size window = cascade.window;
  if (std::max(window.width, window.height) > kLongestWindowSide) {
    throw Error("",
                fmt::format("the cascade's window is {}x{}, and the limit is {} a side", window.width,
                            window.height, kLongestWindowSide),
                "train with a small window: the detector scales it up to the object");
  }
  return cascade;
}

// Goes down the sizes until the windows are too small to change the largest box.
void find_largest(GrayView image, GrayView mask, const DetectOptions& options, Target& target,
                  std::vector<Detection>& found) {
  const auto smaller = [](const Detection& a, const Detection& b) { return a.box.area() < b.box.area(); };
  found.clear();
  for (auto layer = target.layers.rbegin(); layer != target.layers.rend();) {
    const int last_level = layer->level;
    const double stop_scale = layer->scale / 1.4;
    while (layer != target.layers.rend() && layer->scale > stop_scale) ++layer;
    const Layer& smallest = *std::prev(layer);
    search_levels(image, mask, {&target, 1}, smallest.level, last_level, options.threads);
    make_detections(target.prepared->cascade, target.windows, image.size(), options, found);
    if (found.empty()) continue;
    found = {*std::max_element(found.begin(), found.end(), smaller)};
    if (smallest.box.width * 2 <= found[0].box.width) return;
  }
}

}  // namespace

void DetectOptions::validate() const {
  if (!(scale_factor > 1) || !std::isfinite(scale_factor)) {
    throw Error("", fmt::format("the scale factor is {}, but it must be above 1", scale_factor), "try 1.1");
  }
  if (std::min({min_size.width, min_size.height, max_size.width, max_size.height}) < 0) {
    throw Error("", "a size limit is negative", "use 0 for no limit");
  }
  if (min_score && !(*min_score >= 0 && *min_score <= 1)) {
    throw Error("", fmt::format("the least score is {}, but scores lie between 0 and 1", *min_score),
                "try 0.5");
  }
  if (threads < 0) throw Error("", fmt::format("the thread count is {}", threads), "use 0 for every core");
}

Detector::Detector(Cascade cascade)
    : prepared_(std::make_shared<PreparedCascade>(checked(std::move(cascade)))) {}

const Cascade& Detector::cascade() const { return prepared_->cascade; }

std::vector<Detection> Detector::detect(GrayView image, const DetectOptions& options) const {
  std::vector<Detection> found;
  detect(image, options, found);
  return found;
}

void Detector::detect(GrayView image, const DetectOptions& options, std::vector<Detection>& found) const {
  run({this, 1}, image, options, {&found, 1});
}

std::vector<std::vector<Detection>> Detector::detect_each(std::span<const Detector> detectors, GrayView image,
                                                          const DetectOptions& options) {
  std::vector<std::vector<Detection>> found(detectors.size());
  run(detectors, image, options, found);
  return found;
}

void Detector::run(std::span<const Detector> detectors, GrayView image, const DetectOptions& options,
                   std::span<std::vector<Detection>> found) {
  options.validate();
  GrayView mask = options.mask;
  if (!mask.empty() && mask.size() != image.size()) {
    throw Error("",
                fmt::format("the mask is {}x{}, but the image is {}x{}", mask.width, mask.height, image.width,
                            image.height),
                "give a mask of the image's size");
  }
  const Rect region = intersect(options.region.value_or(image.bounds()), image.bounds());
  image = region.empty() ? GrayView{} : image.crop(region);
  mask = region.empty() || mask.empty() ? GrayView{} : mask.crop(region);

  thread_local std::vector<Target> kept_targets;
  if (kept_targets.size() < detectors.size()) kept_targets.resize(detectors.size());
  const std::span targets(kept_targets.data(), detectors.size());
  int last_level = -1;
  for (size_t i = 0; i < targets.size(); ++i) {
    Target& target = targets[i];
    target.prepared = detectors[i].prepared_.get();
    target.windows.clear();
    plan_pyramid(target.prepared->cascade, image.size(), options, target.layers);
    if (!target.layers.empty()) last_level = std::max(last_level, target.layers.back().level);
  }

  if (!options.largest_only) search_levels(image, mask, targets, 0, last_level, options.threads);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (options.largest_only) {
      find_largest(image, mask, options, targets[i], found[i]);
    } else {
      make_detections(targets[i].prepared->cascade, targets[i].windows, image.size(), options, found[i]);
    }
    for (Detection& detection : found[i]) {
      detection.box.x += region.x;
      detection.box.y += region.y;
    }
  }
}

}  // namespace haarrier
