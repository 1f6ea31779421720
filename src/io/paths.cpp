#include "io/paths.h"

#include <algorithm>

#include "io/text.h"

namespace haarrier {

std::string joined(std::string_view folder, std::string_view name) {
  std::string path;
  path.reserve(folder.size() + name.size() + 1);
  path += folder;
  if (!folder.empty() && !name.empty() && !folder.ends_with('/')) path += '/';
  return path += name;
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string extension_of(std::string_view path) {
  return lower_case(file_name_of(path).substr(stem_of(path).size()));
}

}  // namespace haarrier
