#pragma once
#include <vector>

#include "base/random.h"
#include "detect/flat_cascade.h"
#include "haarrier/image.h"
#include "model/feature_pool.h"

namespace haarrier {

struct FeatureChoice {
  FeatureKind kind = FeatureKind::haar;
  Size window;
  HaarMode mode = HaarMode::core;
  /// Also the difference of two like rectangles anywhere. OpenCV runs these, though its trainer has none.
  bool pairs = false;
};

/// The features that training may choose, and the entries of a sample's integral images that they read.
/// In a large window their corners lie on a coarser grid, so that the cost does not grow with it. Features
/// here are in steps of that grid.
class FeatureSpace {
 public:
  explicit FeatureSpace(const FeatureChoice& choice);

  FeatureKind kind() const { return choice_.kind; }
  Size window() const { return choice_.window; }

  /// Up to `count` features at random; all of them if there are no more.
  void draw(size_t count, Random& random, std::vector<Feature>& out) const;
  /// Those that differ by one small move.
  std::vector<Feature> neighbors(const Feature& feature) const;
  /// Whether it is one that `draw` or `neighbors` may give. Not for HOG.
  bool contains(const Feature& feature) const;
  /// The feature in the window's pixels.
  Feature to_window(Feature feature) const;

  int entry_count() const { return pitches_.table * tables_; }
  /// Writes a patch's entries, and returns the factor of its values: 0 if the detector would not look at it.
  float encode(GrayView patch, uint32_t* entries) const;
  /// The feature with its corners as indices of entries.
  FlatSplit place(const Feature& feature) const { return place_feature(choice_.kind, feature, pitches_); }

 private:
  Feature from_pool(int64_t index) const;
  Feature random_pair(Random& random) const;

  FeatureChoice choice_;
  int step_;
  Size grid_;
  int tables_;
  Pitches pitches_;
  FeaturePool pool_;
  TileLayout layout_;
};

}  // namespace haarrier
