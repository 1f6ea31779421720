#include "haarrier/tracker.h"

#include <fmt/format.h>

#include <utility>

#include "detect/frame_search.h"
#include "detect/identities.h"
#include "haarrier/error.h"
#include "image/resize.h"

namespace haarrier {
namespace {

// Notices a frame that differs from the last by far more than those before it did.
class ChangeMeter {
 public:
  enum Change { usual, sudden, cut };

  Change measure(GrayView frame) {
    GrayImage thumbnail = frame.empty() ? GrayImage() : resize(frame, {64, 48});
    std::swap(thumbnail, last_);
    if (std::exchange(size_, frame.size()) != frame.size() || frame.empty()) return cut;
    int sum = 0;
    for (size_t i = 0; i < last_.pixels.size(); ++i) sum += std::abs(last_.pixels[i] - thumbnail.pixels[i]);
    const double change = 1.0 * sum / last_.pixels.size();
    const double excess = change - 1.5 * recent_;
    // It falls slowly, so that a video which repeats frames does not seem to jump at each new one.
    recent_ = std::max(0.9 * recent_, (recent_ + std::min(change, recent_ + 20)) / 2);
    return excess > 20 ? cut : excess > 4 ? sudden : usual;
  }

 private:
  Size size_;
  GrayImage last_;
  double recent_ = 0;  // In grey levels.
};

struct Newcomer {
  int id;
  Landmark place;
};

}  // namespace

void TrackOptions::validate() const {
  if (scan_interval < 1)
    throw Error("", fmt::format("the scan interval is {}, but it must be 1 or more", scan_interval),
                "try 10");
  if (memory < 0) throw Error("", fmt::format("the tracker's memory is {} frames", memory), "try 30");
}

struct Tracker::State {
  ObjectSearch search;
  FrameSearch frames;
  Identities identities;
  ChangeMeter changes;
  std::vector<int> seen;  // The last frame's identities.
  std::vector<Newcomer> newcomers;
  Mipmap mipmap;
};

Tracker::Tracker(ObjectSearch search, const TrackOptions& options)
    : state_(new State{std::move(search), FrameSearch(options.scan_interval), Identities(options)}) {
  options.validate();
  state_->search.options.validate();
}

Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

std::vector<DetectedObject> Tracker::update(GrayView frame, int skipped) {
  auto& [search, frames, identities, changes, seen, newcomers, mipmap] = *state_;
  const ChangeMeter::Change change = changes.measure(frame);
  const std::vector<Detection> found =
      frames.find(search.detector, frame, search.options,
                  identities.advance(1 + std::clamp(skipped, 0, 10000)), change != ChangeMeter::usual);
  std::vector<DetectedObject> objects = identities.assign(frame, found, change == ChangeMeter::cut);

  newcomers.clear();
  for (const DetectedObject& object : objects) {
    if (change == ChangeMeter::cut || search.options.largest_only ||
        std::ranges::binary_search(seen, object.id))
      continue;
    if (newcomers.empty()) mipmap.reset(frame);
    newcomers.push_back({object.id, Landmark(mipmap, to_box(object.box))});
  }
  seen.clear();
  for (const DetectedObject& object : objects) seen.push_back(object.id);
  search.find_children(frame, objects);
  return objects;
}

bool Tracker::look_back(GrayView frame, std::vector<DetectedObject>& objects) {
  auto& [search, frames, identities, changes, seen, newcomers, mipmap] = *state_;
  if (newcomers.empty() || frame.empty()) return false;
  mipmap.reset(frame);
  std::vector<Newcomer> still_there;
  for (Newcomer& newcomer : newcomers) {
    newcomer.place.follow(mipmap);
    const Box place = newcomer.place.box();
    for (const Detection& found :
         FrameSearch::find_near(search.detector, frame, search.options, {&place, 1})) {
      const auto is_known = [&](const DetectedObject& other) {
        return other.id == newcomer.id || iou(other.box, found.box) > 0.3;
      };
      if (iou(to_box(found.box), place) < 0.4 || std::ranges::any_of(objects, is_known)) continue;
      search.find_children(frame, {&objects.emplace_back(DetectedObject{found, newcomer.id}), 1});
      still_there.push_back({newcomer.id, Landmark(mipmap, to_box(found.box))});
    }
  }
  std::ranges::sort(objects, {}, &DetectedObject::id);
  newcomers = std::move(still_there);
  return !newcomers.empty();
}

}  // namespace haarrier
