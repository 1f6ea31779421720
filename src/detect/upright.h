#pragma once
#include "detect/proposals.h"

namespace haarrier {

/// Searches an image as it stands, for several cascades over one pyramid. Of the options, the region and the
/// turning are left to the caller. `found[i]` gets cascade i's detections as rank_proposals leaves them.
void find_upright(std::span<const PreparedCascade* const> cascades, GrayView image,
                  const DetectOptions& options, std::span<std::vector<Detection>> found);

/// The same for one cascade, up to its proposals.
std::vector<Proposal> find_proposals(const PreparedCascade& prepared, GrayView image,
                                     const DetectOptions& options);

}  // namespace haarrier
