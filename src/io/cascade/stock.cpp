#include "io/cascade/stock.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "io/file.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHaarPrefix = "haarcascade_";
constexpr std::string_view kLbpPrefix = "lbpcascade_";

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// In name order; empty if there is no such folder.
std::vector<fs::path> entries(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable)) {
    paths.push_back(*entry);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<fs::path> installation_prefixes() {
  std::vector<fs::path> prefixes;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "HOMEBREW_PREFIX"}) {
    if (const std::string prefix = environment(variable); !prefix.empty()) prefixes.emplace_back(prefix);
  }
  if (const fs::path home = environment("HOME"); !home.empty()) prefixes.push_back(home / ".local");
  prefixes.insert(prefixes.end(), {"/usr/local", "/opt/homebrew", "/usr"});
  return prefixes;
}

}  // namespace

std::vector<fs::path> stock_folders() {
  std::vector<fs::path> folders;
  const auto add = [&](const fs::path& folder) {
    if (!is_folder(folder)) return;
    folders.push_back(folder);
    for (const char* inner : {"haarcascades", "lbpcascades"}) {
      if (is_folder(folder / inner)) folders.push_back(folder / inner);
    }
  };
  std::istringstream chosen(environment("HAARRIER_CASCADES"));
  for (std::string folder; std::getline(chosen, folder, ':');) add(folder);
  for (const fs::path& prefix : installation_prefixes()) {
    for (const char* data : {"opencv5", "opencv4", "opencv", "OpenCV"}) add(prefix / "share" / data);
    for (const fs::path& python : entries(prefix / "lib")) {
      if (!python.filename().native().starts_with("python")) continue;
      for (const char* packages : {"site-packages", "dist-packages"}) add(python / packages / "cv2/data");
    }
  }
  return folders;
}

std::optional<fs::path> find_stock_cascade(const std::string& name, const std::vector<fs::path>& folders) {
  const std::string file = name.ends_with(".xml") ? name : name + ".xml";
  for (const std::string_view prefix : {std::string_view(), kHaarPrefix, kLbpPrefix}) {
    for (const fs::path& folder : folders) {
      fs::path path = folder / (std::string(prefix) + file);
      if (is_file(path)) return path;
    }
  }
  return std::nullopt;
}

Error unknown_cascade(const std::string& name, const std::vector<fs::path>& folders) {
  std::set<std::string> names;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : entries(folder)) {
      const std::string stem = file.stem();
      if (file.extension() == ".xml")
        names.insert(stem.substr(stem.starts_with(kHaarPrefix) ? kHaarPrefix.size() : 0));
    }
  }
  if (names.empty()) {
    return Error(name, "no such file, and OpenCV's stock cascades are not installed",
                 "check the path, or use the built-in face or cat; for the stock cascades, run `sudo apt-get "
                 "install opencv-data` or "
                 "`brew install opencv`, or set HAARRIER_CASCADES to a folder that holds them");
  }
  return Error(
      name, "no such file, and no stock cascade has that name",
      fmt::format("check the path, or use the built-in face or cat, or one of: {}", fmt::join(names, ", ")));
}

bool could_be_stock_name(const fs::path& name) {
  return !name.empty() && !name.has_parent_path() &&
         (!name.has_extension() || name.native().starts_with(kHaarPrefix) ||
          name.native().starts_with(kLbpPrefix));
}

}  // namespace haarrier
