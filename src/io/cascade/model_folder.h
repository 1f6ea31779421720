#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace haarrier {

struct FolderFile {
  std::filesystem::path name;  ///< Within the folder.
  std::string bytes;
};

/// The name, within its folder, of the file of a stage.
using StageFileName = std::function<std::filesystem::path(int)>;

/// Puts `files` into `folder`, removes the stage files that were there, and leaves all else alone.
/// Nothing is removed until all is on the disk. `files[0]` must be one without which the folder does not
/// load: it goes first and comes last, so that old and new stages never load together.
void replace_model_files(const std::filesystem::path& folder, const std::vector<FolderFile>& files,
                         const StageFileName& stage_file);

}  // namespace haarrier
