// How much faster tracking is than scanning every frame in full, decoding aside, and how much it keeps.
#include <fmt/format.h>

#include <ctime>
#include <set>

#include "base/stopwatch.h"
#include "haarrier/batch.h"
#include "haarrier/cascade_file.h"

namespace haarrier {
namespace {

using Results = std::vector<std::vector<DetectedObject>>;

constexpr int kRuns = 3;
constexpr size_t kHeldBack = 10;  // As VideoScan does with a file.

// On one thread it counts the processor's time, which other programs disturb less than the clock's.
template <typename Find>
double seconds_for(const std::vector<GrayImage>& frames, int threads, Results& results, Find find) {
  results.clear();
  const Stopwatch clock;
  const std::clock_t start = std::clock();
  for (const GrayImage& frame : frames) results.push_back(find(frame));
  return threads == 1 ? 1.0 * (std::clock() - start) / CLOCKS_PER_SEC : clock.seconds();
}

void measure(const ObjectSearch& search, const std::filesystem::path& video) {
  std::vector<GrayImage> frames;
  VideoReader reader(video);
  for (Frame frame; reader.read(frame);) frames.push_back(frame.gray);

  Results full;
  Results tracked;
  double full_time = INFINITY;
  double tracked_time = INFINITY;
  const int threads = search.options.threads;
  for (int run = 0; run < kRuns; ++run) {
    Tracker tracker(search);
    const auto track = [&](GrayView frame) {
      std::vector<DetectedObject> objects = tracker.update(frame);
      for (size_t i = tracked.size(); i-- > 0 && tracked.size() - i <= kHeldBack;) {
        if (!tracker.look_back(frames[i], tracked[i])) break;
      }
      return objects;
    };
    full_time =
        std::min(full_time, seconds_for(frames, threads, full, [&](GrayView f) { return search.find(f); }));
    tracked_time = std::min(tracked_time, seconds_for(frames, threads, tracked, track));
  }

  size_t all = 0;
  size_t kept = 0;
  size_t reported = 0;
  std::set<int> identities;
  for (size_t i = 0; i < frames.size(); ++i) {
    all += full[i].size();
    reported += tracked[i].size();
    for (const DetectedObject& object : tracked[i]) identities.insert(object.id);
    for (const DetectedObject& object : full[i])
      kept +=
          std::ranges::any_of(tracked[i], [&](const Detection& d) { return iou(d.box, object.box) >= 0.5; });
  }
  fmt::print("{:14} {:8.2f} {:10.2f} {:6.1f}x {:10} {:6.1f}% {:6} {:10}\n", video.filename().string(),
             1e3 * full_time / frames.size(), 1e3 * tracked_time / frames.size(), full_time / tracked_time,
             all, 100.0 * kept / all, reported - std::min(kept, reported), identities.size());
}

}  // namespace
}  // namespace haarrier

int main(int argc, char** argv) try {
  if (argc < 4) {
    fmt::print(stderr, "usage: haarrier_video_bench MODEL THREADS VIDEO...\n");
    return 2;
  }
  const haarrier::ObjectSearch search{haarrier::Detector(haarrier::load_cascade(argv[1])),
                                      {.threads = std::stoi(argv[2])}};
  fmt::print("{:14} {:>8} {:>10} {:>7} {:>10} {:>7} {:>6} {:>10}\n", argv[1], "full ms", "tracked ms",
             "faster", "detections", "kept", "added", "identities");
  for (int i = 3; i < argc; ++i) haarrier::measure(search, argv[i]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
