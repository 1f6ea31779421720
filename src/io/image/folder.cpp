#include "io/image/folder.h"

#include <algorithm>

#include "haarrier/error.h"
#include "io/file.h"
#include "io/image/codec.h"
#include "io/text.h"

namespace haarrier {

namespace fs = std::filesystem;

bool has_image_extension(std::string_view name) { return codec_for_name(name) != nullptr; }

bool is_image_file(const fs::path& path) {
  if (!is_file(path) || lower_case(path.extension().native()) == ".gif") return false;
  char start[32];
  return codec_for_content(read_start(path, start)) != nullptr;
}

std::vector<fs::path> list_images(const fs::path& folder) {
  std::vector<fs::path> images;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::string name = entry->path().filename();
      std::error_code broken_link;
      if (name.starts_with('.') || name == "__MACOSX") {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory(broken_link) && (has_image_extension(name) || is_image_file(*entry))) {
        images.push_back(*entry);
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(folder, "cannot list the folder, or one inside it: " + error.code().message(),
                "check the path and its permissions");
  }
  std::sort(images.begin(), images.end());
  return images;
}

}  // namespace haarrier
