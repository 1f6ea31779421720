#pragma once
#include "detect/proposals.h"

namespace haarrier {

/// As find_upright, on the image turned by each of several angles up to `options.rotate` either way. What
/// neighbouring angles find is merged.
void find_rotated(std::span<const PreparedCascade* const> cascades, GrayView image,
                  const DetectOptions& options, std::span<std::vector<Detection>> found);

}  // namespace haarrier
