#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "cli/annotate/http_server.h"

namespace haarrier::cli {

struct PhotoFile {
  std::filesystem::path path;  ///< With every link followed, so that a photo has only one.
  std::string name;            ///< From the folder. It need not be UTF-8.
  std::string key;             ///< The name in ASCII, by which the page asks for it.
  bool operator==(const PhotoFile&) const = default;
};

struct PhotoFiles {
  std::vector<PhotoFile> photos;  ///< In name order.
  size_t outside = 0;             ///< Links that are left out because they lead out of the folder.
};

/// The images in `folder`, and with `is_recursive` below it.
PhotoFiles find_photos(const std::filesystem::path& folder, bool is_recursive);

/// The photo as training sees it, in a format that browsers show. Throws Error if it cannot be read.
Response show_photo(const std::filesystem::path& path);

}  // namespace haarrier::cli
