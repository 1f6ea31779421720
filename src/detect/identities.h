#pragma once
#include <array>
#include <span>
#include <vector>

#include "haarrier/tracker.h"

namespace haarrier {

/// Links each frame's detections to those before, by motion and by looks.
class Identities {
 public:
  explicit Identities(const TrackOptions& options) : options_(options) {}

  /// Moves on by so many frames, and returns where the objects seen lately should be now.
  std::vector<Box> advance(int frames);
  /// After a `cut`, only an object that looks the same keeps its identity.
  std::vector<DetectedObject> assign(GrayView frame, std::span<const Detection> found, bool cut);

 private:
  /// A thumbnail, with a mean of 0 and a length of 1.
  static constexpr int kLookSide = 16;
  using Look = std::array<float, kLookSide * kLookSide>;

  /// A quantity that changes steadily and is measured with noise.
  struct Estimate {
    double value = 0;
    double rate = 0;  ///< For each frame.
  };

  struct Track {
    int id = 0;
    Estimate x, y;  ///< Of the middle.
    double width = 0;
    double height = 0;
    double angle = 0;
    Look look{};
    int sightings = 0;
    int unseen = 0;  ///< Frames since the last.

    Box box() const { return {x.value - width / 2, y.value - height / 2, width, height}; }
    double cost_of(const Box& seen, const Look& seen_look, bool cut) const;
    void absorb(const Detection& seen, const Look& seen_look);
  };

  static Look look_of(GrayView frame, const Detection& detection);

  TrackOptions options_;
  std::vector<Track> tracks_;
  int last_id_ = 0;
};

}  // namespace haarrier
