#include "haarrier/detector.h"

#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "detect/rotated.h"
#include "detect/scores.h"
#include "detect/upright.h"
#include "detect/window_follower.h"
#include "haarrier/error.h"
#include "model/rewrite.h"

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

bool has_soft_stages(const Cascade& cascade) {
  return cascade.extras && cascade.extras->soft_stages + cascade.extras->ignored_stages > 0;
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
  if (!(rotate >= 0 && rotate <= 360)) {
    throw Error("", fmt::format("the rotation is {} degrees, but it must be from 0 to 360", rotate),
                "180 searches all round");
  }
  if (threads < 0) throw Error("", fmt::format("the thread count is {}", threads), "use 0 for every core");
}

// A cascade whose last stages only add to the score runs in another form with its extras than without.
class Detector::Forms {
 public:
  explicit Forms(Cascade cascade)
      : whole_(has_soft_stages(cascade) ? std::optional(cascade) : std::nullopt),
        usual_(whole_ ? with_soft_stages(std::move(cascade)) : std::move(cascade)) {}

  const Cascade& cascade() const { return whole_ ? *whole_ : usual_.cascade; }

  const PreparedCascade& for_options(const DetectOptions& options) const {
    if (!whole_ || extras_in_use(*whole_, options)) return usual_;
    std::call_once(is_plain_ready_, [&] { plain_ = std::make_unique<PreparedCascade>(*whole_); });
    return *plain_;
  }

 private:
  std::optional<Cascade> whole_;
  PreparedCascade usual_;
  mutable std::once_flag is_plain_ready_;
  mutable std::unique_ptr<PreparedCascade> plain_;
};

Detector::Detector(Cascade cascade) : forms_(std::make_shared<Forms>(checked(std::move(cascade)))) {}

const Cascade& Detector::cascade() const { return forms_->cascade(); }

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
                   std::span<std::vector<Detection>> found, WindowFollower* follower) {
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

  DetectOptions within = options;
  within.mask = mask;
  within.rotate = image.empty() ? 0 : std::min(options.rotate, 180.0);

  thread_local std::vector<const PreparedCascade*> cascades;
  cascades.clear();
  for (const Detector& detector : detectors) cascades.push_back(&detector.forms_->for_options(options));
  if (follower) {
    follower->find(*cascades[0], image, within, found[0]);
  } else {
    (within.rotate > 0 ? find_rotated : find_upright)(cascades, image, within, found);
  }
  for (size_t i = 0; i < detectors.size(); ++i) {
    finish_detections(detectors[i].cascade(), within, image.size(), found[i]);
    if (options.largest_only && !found[i].empty()) {
      const auto smaller = [](const Detection& a, const Detection& b) { return a.box.area() < b.box.area(); };
      found[i] = {*std::max_element(found[i].begin(), found[i].end(), smaller)};
    }
    for (Detection& detection : found[i]) {
      detection.box.x += region.x;
      detection.box.y += region.y;
    }
  }
}

}  // namespace haarrier
