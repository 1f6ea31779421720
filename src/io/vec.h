#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "haarrier/image.h"

namespace haarrier {

/// The samples of one of opencv_createsamples' .vec files, which records only their width times height.
struct VecFile {
  std::filesystem::path path;
  int area = 0;
  int promised = 0;             ///< The header's count, which is often too high.
  std::vector<uint8_t> pixels;  ///< Sample after sample.

  size_t count() const { return pixels.size() / area; }
  /// Checks `given` against the area; without it, takes the samples to be square. Throws Error otherwise.
  Size window(std::optional<Size> given = {}) const;
  /// `size` is what window() returned.
  GrayView sample(size_t index, Size size) const {
    return {&pixels[index * area], size.width, size.height, static_cast<size_t>(size.width)};
  }
};

/// Reads every whole sample, whatever the header promises. Throws Error if there is none.
VecFile read_vec(const std::filesystem::path& path);

/// Needs at least one sample, and all of one size.
void write_vec(const std::filesystem::path& path, std::span<const GrayImage> samples);

}  // namespace haarrier
