#pragma once
#include <span>
#include <string>
#include <vector>

#include "haarrier/detector.h"

namespace haarrier {

/// A cascade to run inside other boxes, such as one for eyes inside faces.
struct PartModel {
  std::string name;  ///< For reports.
  Detector detector;
  /// The limits of a part's size, as shares of the largest window that fits its parent.
  double min_share = 0.15;
  double max_share = 0.8;
};

/// A detection inside another, in the image's coordinates and at its parent's angle.
struct Part : Detection {
  int model = 0;  ///< Which PartModel found it, from 0.
  bool operator==(const Part&) const = default;
};

/// A detection, with what else is known of it.
struct DetectedObject : Detection {
  int id = 0;  ///< From a Tracker, counted from 1; otherwise 0.
  std::vector<Part> children;
  bool operator==(const DetectedObject&) const = default;
};

/// Runs each model inside `parent`. Of the options it uses the scale factor, the grouping, `min_neighbors`,
/// `min_score` and `threads`. Grouping::score enlarges a small parent, so that parts smaller than the
/// model's window are found too. Grouping::opencv gives what detectMultiScale finds in the parent's pixels.
std::vector<Part> find_parts(GrayView image, const Detection& parent, std::span<const PartModel> models,
                             const DetectOptions& options = {});

/// What to look for, and how.
struct ObjectSearch {
  Detector detector;
  DetectOptions options;
  /// Each is run in every box, with the options' scale factor and grouping but its own thresholds.
  std::vector<PartModel> inside;

  /// The detector's boxes, with their children.
  std::vector<DetectedObject> find(GrayView image) const;
  /// Replaces the children of objects that were found in `image` in another way, as by a Tracker.
  void find_children(GrayView image, std::span<DetectedObject> objects) const;
};

}  // namespace haarrier
