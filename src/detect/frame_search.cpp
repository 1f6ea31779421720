#include "detect/frame_search.h"

#include "detect/group_score.h"

namespace haarrier {
namespace {

// Turning a whole frame costs as much as scanning it, so only the surroundings of each box are turned.
std::vector<Detection> find_turned_near(const Detector& detector, GrayView frame,
                                        const DetectOptions& options, std::span<const Box> expected) {
  std::vector<Detection> found;
  for (const Box& box : expected) {
    const double reach = 0.6 * std::max(box.width, box.height);
    const Rect least = to_rect({0, 0, box.width / 1.5, box.height / 1.5});
    const Rect most = to_rect({0, 0, box.width * 1.5, box.height * 1.5});
    DetectOptions near = options;
    near.region =
        intersect(to_rect({box.x - reach, box.y - reach, box.width + 2 * reach, box.height + 2 * reach}),
                  options.region.value_or(frame.bounds()));
    near.min_size = {std::max(least.width, options.min_size.width),
                     std::max(least.height, options.min_size.height)};
    if (options.max_size.width == 0 || options.max_size.width > most.width)
      near.max_size = {most.width, most.height};
    for (const Detection& detection : detector.detect(frame, near)) found.push_back(detection);
  }
  keep_distinct(found);
  if (options.largest_only && !found.empty())
    found = {std::ranges::max(found, {}, [](const Detection& d) { return d.box.area(); })};
  return found;
}

}  // namespace

std::vector<Detection> FrameSearch::find(const Detector& detector, GrayView frame,
                                         const DetectOptions& options, std::span<const Box> expected,
                                         bool afresh) {
  if (options.rotate == 0)
    return follow(follower_, afresh ? 1 : scan_interval_, detector, frame, options, expected);
  if (!afresh && ++since_full_scan_ < scan_interval_) return find_near(detector, frame, options, expected);
  since_full_scan_ = 0;
  return detector.detect(frame, options);
}

std::vector<Detection> FrameSearch::find_near(const Detector& detector, GrayView frame,
                                              const DetectOptions& options, std::span<const Box> places) {
  if (options.rotate > 0) return find_turned_near(detector, frame, options, places);
  WindowFollower follower;
  return follow(follower, 0, detector, frame, options, places);
}

std::vector<Detection> FrameSearch::follow(WindowFollower& follower, int interval, const Detector& detector,
                                           GrayView frame, const DetectOptions& options,
                                           std::span<const Box> expected) {
  const Rect region = intersect(options.region.value_or(frame.bounds()), frame.bounds());
  std::vector<Box> within;
  for (const Box& box : expected)
    within.push_back({box.x - region.x, box.y - region.y, box.width, box.height});
  follower.prepare(interval, within);
  std::vector<Detection> found;
  Detector::run({&detector, 1}, frame, options, {&found, 1}, &follower);
  return found;
}

}  // namespace haarrier
