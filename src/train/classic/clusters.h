#pragma once
#include "base/random.h"
#include "haarrier/cascade.h"
#include "samples/patches.h"

namespace haarrier::classic {

/// Shares the samples among `count` clusters, by k-means on their values of the Haar features.
std::vector<Patches> cluster_samples(const Patches& samples, std::span<const Feature> features, size_t count,
                                     Random& random);

}  // namespace haarrier::classic
