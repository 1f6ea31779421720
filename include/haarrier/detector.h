#pragma once
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "haarrier/cascade.h"
#include "haarrier/image.h"

namespace haarrier {

/// How the many windows that pass on one object become one box.
enum class Grouping {
  score,   ///< Merges them by how clearly each passed. Better boxes, and fewer duplicates.
  opencv,  ///< Exactly the boxes of OpenCV's detectMultiScale, in the same order.
};

struct DetectOptions {
  double scale_factor = 1.1;  ///< Ratio between pyramid levels, above 1. Larger is faster but skips sizes.
  Size min_size;              ///< The smallest object. Raising it is the best way to save time.
  Size max_size;              ///< The largest object; 0 is no limit.
  Grouping grouping = Grouping::score;
  /// Keeps boxes made of more windows than this. Unset, it is 3, except that Grouping::score leaves the
  /// choice to the model's own threshold if it has one. With Grouping::opencv, 0 gives the raw windows.
  std::optional<int> min_neighbors;
  /// Keeps boxes that score at least this, in place of the model's threshold. With Grouping::score it also
  /// replaces the default min_neighbors, so 0 keeps everything.
  std::optional<double> min_score;
  std::optional<Rect> region;  ///< Searches this part as if it were the image. Boxes keep image coordinates.
  GrayView mask;               ///< If given, as large as the image: windows centred on a 0 are left out.
  /// Also finds objects tilted by up to this many degrees either way; 180 is all round. It takes a search
  /// for every 15 degrees.
  double rotate = 0;
  bool largest_only = false;  ///< Goes from large to small, and stops once it has found an object.
  int threads = 0;            ///< 0 uses every core. The boxes found do not depend on it.

  /// Throws Error naming the field, its value and the allowed range.
  void validate() const;
};

struct Detection {
  Rect box;
  double score = 0;   ///< From 0 to 1; higher is surer.
  int neighbors = 0;  ///< The number of windows that were merged.
  double weight = 0;  ///< The highest last-stage sum among them: OpenCV's levelWeights.
  double angle =
      0;  ///< Degrees by which the object is turned clockwise. `box` is upright about the same middle.
  bool operator==(const Detection&) const = default;
};

class WindowFollower;

/// A cascade prepared for scanning. It is immutable, so any number of threads may share one, and copies
/// are cheap.
class Detector {
 public:
  /// Throws Error if the cascade is not valid.
  explicit Detector(Cascade cascade);

  const Cascade& cascade() const;

  /// Finds objects in `image`, which is borrowed for the call. Grouping::score lists the best first.
  std::vector<Detection> detect(GrayView image, const DetectOptions& options = {}) const;
  /// The same, replacing the contents of `found`. Repeated calls allocate nothing, unless they rotate.
  void detect(GrayView image, const DetectOptions& options, std::vector<Detection>& found) const;

  /// What each detector would find by itself, from one pass over one pyramid.
  static std::vector<std::vector<Detection>> detect_each(std::span<const Detector> detectors, GrayView image,
                                                         const DetectOptions& options = {});

 private:
  friend class FrameSearch;

  static void run(std::span<const Detector> detectors, GrayView image, const DetectOptions& options,
                  std::span<std::vector<Detection>> found, WindowFollower* follower = nullptr);

  class Forms;
  std::shared_ptr<const Forms> forms_;
};

}  // namespace haarrier
