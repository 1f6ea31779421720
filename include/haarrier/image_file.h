#pragma once
#include <filesystem>

#include "haarrier/image.h"

namespace haarrier {

/// How a colour file becomes grey.
enum class GrayDecoding {
  exact,  ///< As OpenCV's cvtColor(imread(file), COLOR_BGR2GRAY).
  fast,   ///< Takes a JPEG's own luminance: quicker, and may differ from `exact` by a few levels.
};

/// Reads a JPEG, PNG, BMP, GIF, PNM, TIFF or WebP file, whatever its name, and turns it upright by its EXIF
/// tag. Throws Error if the file is missing, damaged or cut off.
GrayImage read_gray(const std::filesystem::path& path, GrayDecoding decoding = GrayDecoding::exact);
RgbImage read_rgb(const std::filesystem::path& path);

/// The upright size, from the file's header.
Size read_image_size(const std::filesystem::path& path);

/// Writes the format that the extension names. The file is replaced whole or not at all.
void write_image(const std::filesystem::path& path, const RgbImage& image);
void write_image(const std::filesystem::path& path, GrayView image);

}  // namespace haarrier
