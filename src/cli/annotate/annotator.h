#pragma once
#include <filesystem>
#include <optional>

#include "haarrier/train.h"

#include "cli/common_flags.h"

namespace haarrier::cli {

struct AnnotatorOptions {
  std::filesystem::path folder;
  std::filesystem::path output;  ///< Empty chooses a COCO file in the folder.
  ModelArguments model;          ///< Proposes boxes from the start, if it has a path.
  std::optional<int> port;       ///< 0 is any. Unset, the same each time for a folder, if that is free.
  bool opens_browser = true;
  /// As opencv_annotation: an info file whatever its name, no subfolders, and no other annotations.
  bool is_opencv_tool = false;
  TrainOptions training{.effort = Effort::fast};
};

/// Prints the page's address, and serves it until interrupted.
void run_annotator(const AnnotatorOptions& options);

}  // namespace haarrier::cli
