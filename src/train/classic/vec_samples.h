#pragma once
#include "detect/prepared.h"
#include "io/vec.h"
#include "samples/patches.h"

namespace haarrier::classic {

/// The window itself, or a small one of its shape if it is so large that a detector's sums would overflow.
Size trainable_window(Size asked);

/// A file's samples, which are `stored` in size, brought to `window`.
Patches patches_of(const VecFile& vec, Size stored, Size window, int threads);

struct Sifted {
  Patches kept;
  size_t consumed = 0;  ///< How many were looked at.
};

/// The first `count` samples that pass the cascade, or as many as do.
Sifted sift(const Patches& samples, const PreparedCascade& prepared, size_t count, int threads);

/// How many of the samples pass. A cascade without stages passes all that the detector would look at.
size_t count_passing(const Patches& samples, const Cascade& cascade, int threads);

/// OpenCV's checkpoints do not say what the middle of three bars weighs. Sets the weight, 2 or 3, under which
/// more of the positives pass.
void choose_three_bar_weight(Cascade& cascade, const Patches& positives, int threads);

}  // namespace haarrier::classic
