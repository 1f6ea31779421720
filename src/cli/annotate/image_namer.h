#pragma once
#include "io/lists/list_file.h"

namespace haarrier::cli {

/// The image's path from the annotation file's folder.
std::string name_from_file(const std::filesystem::path& image, const std::filesystem::path& file);

/// Names new images as a COCO file names its others, which is often from a folder that it does not record.
class ImageNamer {
 public:
  /// `list` has a path for each image that was found.
  explicit ImageNamer(const ListFile& list);

  /// Throws Error if under no name would the reader find both this image and the others.
  std::string name(const std::filesystem::path& image) const;

 private:
  bool is_found(const std::filesystem::path& image, const std::string& name) const;

  std::filesystem::path file_;
  ListEntry example_;
};

}  // namespace haarrier::cli
