#include "train/classic/memory.h"

namespace haarrier::classic {
namespace {

constexpr double kProgram = 16 * kMegabyte;
// A stage's samples are held as mined, as chosen and as clustered, in arrays that grow by doubling.
constexpr double kCopiesOfPatches = 8;
// A decoder's working memory, the miner's copy, and its list of hits.
constexpr double kCopiesOfImage = 8;
// The rest of what is spare allows for the allocator's waste.
constexpr double kCacheShare = 0.5;
constexpr double kThreadShare = 0.3;

}  // namespace

MemoryPlan::MemoryPlan(const Options& options, double vec_bytes, Size stored, const Dataset& backgrounds) {
  for (const AnnotatedImage& image : backgrounds.images)
    largest_image_ = std::max(largest_image_, 1.0 * image.size.width * image.size.height);
  const Size window = options.features.window;
  const double tables = options.features.kind == FeatureKind::hog ? 20 : 8;
  per_thread_ = tables * sizeof(uint32_t) * TileLayout(window).table_size + kCopiesOfImage * largest_image_;

  const double area = 1.0 * window.width * window.height;
  const double in_files = vec_bytes / (2.0 * stored.width * stored.height);
  const size_t positives = std::min(options.positives, static_cast<size_t>(in_files));
  const double samples = positives + negatives_for(positives, options);
  loading_ = kProgram + 1.5 * vec_bytes;
  training_ = kProgram + booster_bytes(options.features, search_effort(options.features), samples) +
              (kCopiesOfPatches * samples + 3 * in_files) * area + per_thread_ + largest_image_;
}

double MemoryPlan::least() const { return std::max(loading_, training_); }

double MemoryPlan::cache_within(double total) const { return largest_image_ + kCacheShare * spare(total); }

int MemoryPlan::threads_within(double total) const {
  return 1 + static_cast<int>(kThreadShare * spare(total) / per_thread_);
}

}  // namespace haarrier::classic
