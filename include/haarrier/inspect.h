#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/annotations.h"
#include "haarrier/cascade.h"
#include "haarrier/error.h"

namespace haarrier {

struct ModelSummary {
  FeatureKind kind = FeatureKind::haar;
  Size window;
  Size smallest_object;
  std::vector<int> stage_trees;  ///< The number of trees that each stage adds.
  int trees = 0;
  int depth = 0;  ///< Of the deepest tree; 1 is stumps.
  int features = 0;
  int tilted_features = 0;
  bool branches = false;
  bool has_refiner = false;
  std::optional<double> min_score;  ///< The model's threshold. Cascades from other trainers have none.
  std::vector<Problem> warnings;    ///< What is allowed, but unlikely to be meant.
};

/// Throws Error if the cascade is not valid.
ModelSummary inspect(const Cascade& cascade);

struct Spread {
  double least = 0;
  double median = 0;
  double most = 0;
};

struct DataSummary {
  std::string format;
  size_t images = 0;
  size_t empty_images = 0;  ///< Those of them without any box.
  size_t unannotated = 0;   ///< Further images, of which nothing is known.
  size_t boxes = 0;         ///< Without the ignored ones.
  size_t ignored = 0;
  std::vector<LabelCount> labels;
  Spread image_width, image_height;
  Spread box_width, box_height;
  Spread box_shape;                ///< Width over height.
  std::vector<std::string> notes;  ///< What the reader assumed.
  std::vector<Problem> problems;   ///< What stops training and evaluation.
  std::vector<Problem> warnings;   ///< What is allowed, but unlikely to be meant.
};

struct InspectOptions {
  bool decode = true;  ///< Reads every image whole, to find those that are damaged or copies. The slow part.
  int threads = 0;     ///< 0 uses every core.
  /// Called before each image, on the thread that takes it. To abandon the work, throw anything but Error.
  std::function<void()> on_image;
};

/// Takes what examine_annotations returns, and adds to its problems.
DataSummary inspect(const Annotations& annotations, const InspectOptions& options = {});
DataSummary inspect(const Dataset& dataset, const InspectOptions& options = {});

}  // namespace haarrier
