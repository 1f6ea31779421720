#pragma once
#include "base/random.h"
#include "haarrier/detector.h"

namespace haarrier::test {

/// Noise, blocks, a checkerboard, or an image that is flat or of borderline contrast, in patches.
GrayImage random_image(Random& random, Size size);

struct CascadeShape {
  FeatureKind kind = FeatureKind::haar;
  Size window{12, 12};
  int most_nodes = 1;  ///< In a tree.
  bool tilted = false;
  bool odd_features = false;  ///< Fractional weights and unrelated rectangles.
  bool chained = false;
  bool branching = false;
  int most_stages = 6;
  int most_trees = 8;  ///< In a stage.
  double slack = 0.1;  ///< How far a stage's threshold lies below its mean sum.
};

CascadeShape random_shape(Random& random, FeatureKind kind);

/// A cascade of which each stage passes about half of the windows of a random image.
Cascade random_cascade(Random& random, const CascadeShape& shape);

Extras random_extras(Random& random, Size window);

/// For Grouping::opencv.
DetectOptions random_options(Random& random, Size window);

}  // namespace haarrier::test
