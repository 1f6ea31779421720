#pragma once
#include <filesystem>
#include <optional>

#include "haarrier/image.h"

namespace haarrier {

struct GrayAndAlpha {
  GrayImage gray;
  std::optional<GrayImage> alpha;  ///< 255 is opaque. Absent if every pixel is.
};

/// read_gray, with the transparency of a PNG, WebP or TIFF file.
GrayAndAlpha read_gray_and_alpha(const std::filesystem::path& path);

}  // namespace haarrier
