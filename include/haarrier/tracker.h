#pragma once
#include <memory>
#include <vector>

#include "haarrier/objects.h"

namespace haarrier {

struct TrackOptions {
  /// The search for new objects is spread over this many frames. More is faster, and slower to notice one.
  /// 1 scans every frame in full.
  int scan_interval = 10;
  int memory = 30;     ///< An object that is lost for more frames than this gets a new identity.
  bool smooth = true;  ///< Takes the jitter out of the boxes.

  /// Throws Error naming the field, its value and the allowed range.
  void validate() const;
};

/// Follows objects through the frames of one video, several times as fast as scanning each in full.
class Tracker {
 public:
  /// A mask in the search's options is borrowed for the tracker's life.
  explicit Tracker(ObjectSearch search, const TrackOptions& options = {});
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// The objects seen in the next frame, by rising `id`. `skipped` counts frames dropped since the last.
  std::vector<DetectedObject> update(GrayView frame, int skipped = 0);

  /// A new object may be noticed a few frames late. Who can wait for results may call this on each frame
  /// before, from the last one back: it adds to that frame's `objects` the newcomers that it finds there too,
  /// and says whether there were any.
  bool look_back(GrayView frame, std::vector<DetectedObject>& objects);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace haarrier
