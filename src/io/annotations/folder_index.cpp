#include "io/annotations/folder_index.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <set>

#include "io/file.h"
#include "io/image/folder.h"
#include "io/lists/folded_name.h"
#include "io/text.h"

namespace haarrier {

namespace fs = std::filesystem;

std::vector<Ancestor> ancestors_of(const std::string& folder) {
  std::vector<Ancestor> ancestors;
  std::error_code unknown;
  fs::path whole = (fs::current_path(unknown) / folder / "").lexically_normal().parent_path();
  for (std::string path = folder; ancestors.size() < 4; whole = whole.parent_path()) {
    ancestors.push_back({path, whole.filename()});
    if (!whole.has_filename()) break;
    path = is_one_of(file_name_of(path), {"", ".", ".."}) ? joined(path, "..") : std::string(folder_of(path));
  }
  return ancestors;
}

Listing::Listing(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.empty() ? "." : folder.c_str()), closedir);
  if (!stream) {
    failure = errno;
    return;
  }
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name.starts_with('.') || name == "__MACOSX") continue;
    const bool must_ask = entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
    if (entry->d_type == DT_DIR || (must_ask && is_folder(joined(folder, name)))) {
      folders.emplace_back(name);
    } else if (entry->d_type == DT_REG || must_ask) {
      files.push_back({folded_name(name), std::string(name)});
    }
  }
  std::ranges::sort(files, [](const File& a, const File& b) {
    const int order = a.lower.compare(b.lower);
    return order != 0 ? order < 0 : a.name < b.name;
  });
  std::ranges::sort(folders);
}

std::vector<std::string_view> Listing::match(std::string_view name) const {
  std::vector<std::string_view> matches;
  std::string lower = folded_name(name);
  for (auto file = std::ranges::lower_bound(files, lower, {}, &File::lower);
       file != files.end() && file->lower == lower; ++file) {
    matches.emplace_back(file->name);
  }
  if (matches.empty() && !has_image_extension(name)) {
    lower += '.';
    for (auto file = std::ranges::lower_bound(files, lower, {}, &File::lower);
         file != files.end() && file->lower.starts_with(lower); ++file) {
      if (stem_of(file->lower).size() + 1 == lower.size() && has_image_extension(file->name))
        matches.emplace_back(file->name);
    }
  }
  const auto has_other_case = [&](std::string_view match) { return !match.starts_with(name); };
  if (!std::ranges::all_of(matches, has_other_case)) std::erase_if(matches, has_other_case);
  return matches;
}

std::vector<std::string> FolderIndex::walk(const std::string& root, int depth) {
  std::vector<std::string> folders;
  std::set<std::pair<dev_t, ino_t>> seen;
  std::vector<std::pair<std::string, int>> waiting = {{root, 0}};
  for (size_t i = 0; i < waiting.size(); ++i) {
    const auto [folder, level] = waiting[i];
    struct stat status {};
    if (stat(joined(folder, ".").c_str(), &status) == 0 && !seen.emplace(status.st_dev, status.st_ino).second)
      continue;
    folders.push_back(folder);
    if (level == depth) continue;
    for (const std::string& name : (*this)[folder].folders)
      waiting.emplace_back(joined(folder, name), level + 1);
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace haarrier
