#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

/// An image file and every object in it.
struct AnnotatedImage {
  std::filesystem::path path;  ///< Opens from the working directory.
  Size size;                   ///< Upright, as read_gray returns it.
  std::vector<Box> boxes;      ///< They may overhang the image.
  std::string origin;          ///< The "file:line" that named it, for messages; empty if a folder did.
  bool is_background = false;  ///< See Scene.
  std::vector<Box> ignored;    ///< See Scene.
};

struct Dataset {
  std::vector<AnnotatedImage> images;
  std::vector<std::string> notes;  ///< What the reader assumed, for the user to see.
};

/// Reads an OpenCV info file: `path count x y width height ...`, an image a line. Checks each image's
/// header and each box, and throws one Error that lists all the problems.
Dataset read_dataset(const std::filesystem::path& path);

/// Reads images without objects, with the same checks: a list of paths, a folder, or one image.
Dataset read_backgrounds(const std::filesystem::path& path);

}  // namespace haarrier
