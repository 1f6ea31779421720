#include "io/folders.h"

#include "haarrier/error.h"

namespace haarrier {

namespace fs = std::filesystem;

void create_folders(const fs::path& folder) {
  std::error_code failure;
  if (!folder.empty()) fs::create_directories(folder, failure);
  if (failure)
    throw Error(folder, "cannot create this folder: " + failure.message(),
                "choose another place for the output");
}

void set_aside(const fs::path& file) {
  std::error_code failure;
  if (!fs::exists(file, failure)) return;
  fs::rename(file, file.native() + ".old", failure);
  if (failure) throw Error(file, "cannot rename this leftover: " + failure.message(), "remove it");
}

}  // namespace haarrier
