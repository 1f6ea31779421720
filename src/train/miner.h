#pragma once
#include <cmath>
#include <functional>
#include <span>

#include "base/random.h"
#include "detect/prepared.h"
#include "samples/lazy_scene.h"
#include "samples/patches.h"

namespace haarrier {

struct MiningRequest {
  size_t count = 0;
  double most_windows = 0;  ///< Gives up after scanning about this many.
  double expected_rate =
      1;  ///< A guess at the share of windows that will pass. It affects only how far the search spreads.
  std::function<void(double windows)> on_progress;
  /// Outside backgrounds, a window with this sum is taken for an object that lacks its box, and left alone.
  double suspect_sum = INFINITY;
  bool mirrored_objects_are_false = false;
};

/// Where a false alarm was found.
struct Origin {
  size_t scene_index;  ///< Into Miner::scenes.
  int view;
  Rect box;
  bool is_mirrored_object;
};

struct Mined {
  Patches patches;
  double windows = 0;  ///< Scanned.
  double passed = 0;   ///< Of those, whether or not they were taken.
  std::vector<Origin> origins;
};

/// Finds false alarms with the real detector. It goes through the scenes in shuffled order, then again in
/// each of their other views, and takes only a few windows from each, so that no one image rules a stage.
class Miner {
 public:
  /// How many scenes it has scanned in part, and whole. Only the second uses up their views.
  struct Position {
    size_t glances = 0;
    size_t full_scans = 0;
  };

  /// The scenes must outlive this. Windows on their boxes or ignored places are left alone. `views` is from 1
  /// to kViews.
  Miner(std::vector<const LazyScene*> scenes, int views, Random random, Workers workers);

  Mined mine(const PreparedCascade& prepared, const MiningRequest& request);

  /// In its shuffled order.
  const std::vector<const LazyScene*>& scenes() const { return scenes_; }
  Position position() const { return position_; }
  void resume(Position position) { position_ = position; }

 private:
  struct Visit {
    double share;  // Of the scene's windows to scan.
    size_t most;   // To take.
  };

  Mined visit(const PreparedCascade& prepared, const MiningRequest& request, size_t turn,
              const Visit& plan) const;

  std::vector<const LazyScene*> scenes_;
  int views_;
  Random random_;
  Workers workers_;
  double mean_pixels_ = 0;
  Position position_;
};

}  // namespace haarrier
