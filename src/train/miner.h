#pragma once
#include <cmath>
#include <functional>
#include <span>

#include "base/random.h"
#include "detect/prepared.h"
#include "haarrier/scene.h"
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
  const Scene* scene;
  size_t scene_index;  ///< Sorts scenes alike in every run, which their addresses do not.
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
  /// The scenes must outlive this. Windows that overlap their boxes are left alone. `views` is from 1 to
  /// kViews.
  Miner(std::vector<const Scene*> scenes, int views, Random random, int threads);

  Mined mine(const PreparedCascade& prepared, const MiningRequest& request);

 private:
  struct Visit {
    double share;  // Of the scene's windows to scan.
    size_t most;   // To take.
  };

  Mined visit(const PreparedCascade& prepared, const MiningRequest& request, size_t turn,
              const Visit& plan) const;

  std::vector<const Scene*> scenes_;
  int views_;
  Random random_;
  int threads_;
  double mean_pixels_ = 0;
  // Scenes scanned in part, and scanned whole. Only the second uses up their views.
  size_t glances_ = 0;
  size_t full_scans_ = 0;
};

}  // namespace haarrier
