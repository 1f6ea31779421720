#pragma once
#include <memory>

#include "train/miner.h"

namespace haarrier::classic {

struct NegativeRequest {
  size_t count = 0;
  double leaf_rate = 0;      ///< The search ends early if the share of windows that pass is clearly lower.
  double expected_rate = 1;  ///< See MiningRequest.
  size_t first_group = 0;    ///< Of images, so that each stage starts with others.
  std::function<void(double windows)> on_progress;
};

/// Where a stage's negatives come from.
class NegativeSource {
 public:
  virtual ~NegativeSource() = default;

  /// Up to `request.count` windows that pass the cascade, with sums of 0. Fewer if the source is used up.
  virtual Mined gather(const PreparedCascade& prepared, const NegativeRequest& request, Random& random) = 0;
};

struct ImageBytes {
  double group = 0;  ///< The most in one group. It affects which images are mined when.
  double cache = 0;  ///< About the most that are kept decoded. It affects only the time taken.
};

/// Mines background images, and never gives the same window twice in one call. They are decoded in groups
/// when first needed. `count` is the most that will be asked for.
std::unique_ptr<NegativeSource> negatives_from_images(Dataset backgrounds, size_t count, ImageBytes bytes,
                                                      Random random, int threads);

/// Goes through the samples from the first, at each call.
std::unique_ptr<NegativeSource> negatives_from_samples(Patches samples, int threads);

}  // namespace haarrier::classic
