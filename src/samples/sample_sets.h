#pragma once
#include <optional>

#include "haarrier/dataset.h"
#include "samples/distortion.h"

namespace haarrier {

struct SampleSetOptions {
  Size window{24, 24};
  int count = 1000;  ///< At most.
  Distortion distortion;
  int plain_level = 0;  ///< Behind distorted samples if there are no backgrounds.
  uint64_t seed = 12345;
  int threads = 0;
};

/// The first boxes of the data set, stretched to the window.
std::vector<GrayImage> crop_samples(const Dataset& dataset, const SampleSetOptions& options);

/// Copies of the object, each on a window of some background.
std::vector<GrayImage> distorted_samples(const Cutout& object, const Dataset& backgrounds,
                                         const SampleSetOptions& options);

/// Where the object is to go in one test image.
struct TestScene {
  AnnotatedImage background;
  int number = 0;  ///< From 1.
  Rect box;
};

/// Uses each background once at most, and none that is too small. A box is from 1 to `most_scale` windows
/// large; without that, up to 0.7 of its background. With `fixed_share`, it is that share of the background.
std::vector<TestScene> plan_test_scenes(const Dataset& backgrounds, std::optional<double> most_scale,
                                        std::optional<double> fixed_share, const SampleSetOptions& options);

GrayImage draw_test_scene(const Cutout& object, const TestScene& scene, const SampleSetOptions& options);

}  // namespace haarrier
