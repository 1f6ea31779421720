#pragma once
#include <algorithm>
#include <span>
#include <string_view>

// The files that the build puts into the library.
namespace haarrier {

struct EmbeddedFile {
  std::string_view name;  ///< Without its folders.
  std::string_view bytes;
};

std::span<const EmbeddedFile> model_files();  ///< Of models/.
std::span<const EmbeddedFile> web_files();    ///< Of web/.

/// `name` must be one of web_files().
inline std::string_view web_file(std::string_view name) {
  return std::ranges::find(web_files(), name, &EmbeddedFile::name)->bytes;
}

}  // namespace haarrier
