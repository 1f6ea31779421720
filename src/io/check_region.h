#pragma once
#include <fmt/format.h>

#include "haarrier/detector.h"
#include "haarrier/error.h"

namespace haarrier {

/// Throws Error if the options confine the search to a place that an image of this size does not have.
inline void check_region(const DetectOptions& options, Size size) {
  if (!options.region || !intersect(*options.region, {0, 0, size.width, size.height}).empty()) return;
  throw Error("", fmt::format("the region lies outside this image, which is {}x{}", size.width, size.height),
              "a region is x,y,width,height");
}

}  // namespace haarrier
