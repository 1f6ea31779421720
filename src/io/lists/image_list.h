#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace haarrier {

struct ListedImage {
  std::filesystem::path path;  ///< Opens from the working directory, unless the file is missing.
  std::string origin;          ///< "file:line".
};

struct ImageList {
  std::vector<ListedImage> images;
  std::vector<std::string> notes;  ///< What the reader assumed, for the user to see.
};

/// The images of an info file or a background list, in order and as often as they are named.
/// None is opened, boxes are not checked, and missing files stay in for the caller to report.
ImageList read_image_list(const std::filesystem::path& path);

}  // namespace haarrier
