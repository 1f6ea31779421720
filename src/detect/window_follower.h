#pragma once
#include <span>
#include <vector>

#include "detect/proposals.h"

namespace haarrier {

/// Scans a video's frames in part: a few whole levels of the pyramid, taken in turn, and the places where
/// windows passed lately. Wherever a window passes, the search spreads to its neighbours in place and size.
/// As the windows are those of a full scan, an object that is found at all gets a full scan's box and score.
class WindowFollower {
 public:
  /// Sets up the next search. It takes every `interval`th level whole, and looks at the `expected` boxes.
  void prepare(int interval, std::span<const Box> expected);

  /// As find_upright.
  void find(const PreparedCascade& prepared, GrayView image, const DetectOptions& options,
            std::vector<Detection>& found);

 private:
  /// A place worth another look.
  struct Lead {
    Box box;
    int frames_left;
  };

  int interval_ = 1;
  int64_t turn_ = 0;
  std::vector<Box> expected_;
  std::vector<Lead> leads_;
};

}  // namespace haarrier
