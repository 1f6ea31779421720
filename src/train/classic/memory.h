#pragma once
#include "io/machine_memory.h"
#include "train/classic/trainer.h"

namespace haarrier::classic {

/// An estimate of a training's memory, in bytes, made before any large file is read.
class MemoryPlan {
 public:
  /// `vec_bytes` is the size of the .vec files, whose samples are `stored` in size.
  MemoryPlan(const Options& options, double vec_bytes, Size stored, const Dataset& backgrounds);

  /// With one thread, and one background at a time.
  double least() const;
  /// For decoded backgrounds. It does not depend on the threads, since it affects which are mined when.
  double cache_within(double total) const;
  int threads_within(double total) const;

 private:
  double spare(double total) const { return std::max(total - training_, 0.0); }

  double largest_image_ = 0;
  double per_thread_ = 0;
  double loading_ = 0;
  double training_ = 0;
};

}  // namespace haarrier::classic
