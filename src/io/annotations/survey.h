#pragma once
#include <string>
#include <unordered_set>
#include <vector>

#include "io/annotations/sources.h"

namespace haarrier {

/// Everything in and below a folder, by kind.
struct Survey {
  std::string root;
  std::vector<Source> annotations;
  std::vector<Source> images;        ///< Each folder's, as crops.
  std::vector<std::string> unknown;  ///< Files that are named like annotations, and are none that we know.

  std::unordered_set<std::string_view> image_stems() const;

  /// `path` without the root.
  std::string_view within(std::string_view path) const {
    path.remove_prefix(root.size());
    return path.substr(path.starts_with('/'));
  }
};

Survey survey_folder(const std::string& root, FolderIndex& index);

}  // namespace haarrier
