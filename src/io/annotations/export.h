#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "haarrier/annotations.h"

namespace haarrier {

/// Everything that writing a data set would put on the disk, so that it can be checked first.
struct Export {
  struct File {
    std::filesystem::path path;
    std::string bytes;
    std::filesystem::path original;  ///< If set, the file is to be this one, and `bytes` is not used.
  };

  std::vector<File> files;
  std::vector<std::string> notes;  ///< What the format cannot hold.

  void write() const;
};

/// See write_annotations.
Export plan_export(const Annotations& annotations, const std::filesystem::path& path,
                   AnnotationFormat format);

}  // namespace haarrier
