#pragma once
#include "detect/window_follower.h"

namespace haarrier {

/// Finds what Detector::detect would in each frame of a video, with a fraction of its work.
class FrameSearch {
 public:
  explicit FrameSearch(int scan_interval) : scan_interval_(scan_interval) {}

  /// `expected` is where known objects should be. `afresh` asks for a full scan.
  std::vector<Detection> find(const Detector& detector, GrayView frame, const DetectOptions& options,
                              std::span<const Box> expected, bool afresh);
  /// Looks only at these places, in any frame.
  static std::vector<Detection> find_near(const Detector& detector, GrayView frame,
                                          const DetectOptions& options, std::span<const Box> places);

 private:
  static std::vector<Detection> follow(WindowFollower& follower, int interval, const Detector& detector,
                                       GrayView frame, const DetectOptions& options,
                                       std::span<const Box> expected);

  int scan_interval_;
  int since_full_scan_ = 0;
  WindowFollower follower_;
};

}  // namespace haarrier
