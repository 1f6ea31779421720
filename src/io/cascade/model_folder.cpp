#include "io/cascade/model_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "io/file.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// Including those after a gap, which would load again once a longer cascade filled it.
std::vector<fs::path> present_stage_files(const fs::path& folder, const StageFileName& stage_file) {
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const char* end = name.data() + name.size();
    int stage = 0;
    std::from_chars(std::find_if(name.data(), end, is_digit), end, stage);
    const fs::path file = stage_file(stage);
    if (*file.begin() == name && fs::is_regular_file(folder / file)) names.push_back(file);
  }
  return names;
}

struct Drafts {
  fs::path folder;
  ~Drafts() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

}  // namespace

void replace_model_files(const fs::path& folder, const std::vector<FolderFile>& files,
                         const StageFileName& stage_file) try {
  fs::create_directory(folder);
  const Drafts drafts{folder / fmt::format(".haarrier-{}.tmp", getpid())};
  fs::create_directory(drafts.folder);
  for (size_t i = 0; i < files.size(); ++i) write_file(drafts.folder / std::to_string(i), files[i].bytes);
  for (const FolderFile& file : files) fs::create_directories((folder / file.name).parent_path());

  const std::vector<fs::path> stale = present_stage_files(folder, stage_file);
  fs::remove(folder / files[0].name);
  for (const fs::path& name : stale) fs::remove(folder / name);
  for (size_t i = files.size(); i-- > 0;)
    fs::rename(drafts.folder / std::to_string(i), folder / files[i].name);
  for (const fs::path& name : stale) {
    if (name.has_parent_path()) rmdir((folder / name.parent_path()).c_str());  // Only if it is empty.
  }
} catch (const fs::filesystem_error& error) {
  throw Error(error.path1(), "cannot write the cascade's folder: " + error.code().message(),
              "name a new or existing folder, inside one that you may write to");
}

}  // namespace haarrier
