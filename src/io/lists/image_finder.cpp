#include "io/lists/image_finder.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

bool exists_quietly(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

/// With forward slashes, and without "." parts. ".." stays, as it may follow a link.
fs::path portable_path(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  fs::path path;
  for (const fs::path& part : fs::path(name)) {
    if (part != ".") path /= part;
  }
  return path;
}

bool is_absolute_anywhere(const fs::path& name) {
  return name.is_absolute() || (name.native().size() > 2 && name.native().compare(1, 2, ":/") == 0);
}

}  // namespace

std::optional<fs::path> ImageFinder::find(const ListEntry& entry) {
  const fs::path name = portable_path(entry.name);
  for (const fs::path& path : {folder_ / name, name}) {
    if (exists_quietly(path)) return path;
  }
  for (const fs::path& base : {folder_, fs::path()}) {
    if (const Paths found = match_any_case(base, name); !found.empty()) return choose(found, entry, recased_);
  }
  const Paths found = match_tails(name, is_absolute_anywhere(name));
  return found.empty() ? std::nullopt : std::optional(choose(found, entry, rerooted_));
}

fs::path ImageFinder::expected_path(const ListEntry& entry) const {
  const fs::path name = portable_path(entry.name);
  return is_absolute_anywhere(name) ? name : folder_ / name;
}

Problem ImageFinder::missing(const ListEntry& entry) const {
  const char* places = is_absolute_anywhere(portable_path(entry.name))
                           ? "at that path nor, by the end of that path, beside the list"
                           : "beside the list nor in the working directory";
  return {entry.origin, fmt::format("cannot find {}: it is neither {}", entry.name, places),
          fmt::format("correct the path, which starts from {}, or remove the line",
                      folder_.empty() ? "the list's folder" : folder_.native())};
}

std::vector<std::string> ImageFinder::notes() const {
  std::vector<std::string> notes;
  const auto add = [&](const Tally& tally, std::string_view what) {
    if (tally.count == 0) return;
    notes.push_back(fmt::format("{}: {} {} {}, such as {}", list_.native(), tally.count,
                                tally.count == 1 ? "path was" : "paths were", what, tally.example));
  };
  add(recased_, "found in another letter case");
  add(rerooted_, "re-rooted to the list's folder");
  return notes;
}

ImageFinder::Paths ImageFinder::match_any_case(const fs::path& base, const fs::path& name) {
  Paths matches = {base};
  for (const fs::path& part : name) {
    Paths longer;
    for (const fs::path& folder : matches) {
      if (exists_quietly(folder / part)) {
        longer.push_back(folder / part);
        continue;
      }
      auto [same, end] = names_in(folder).equal_range(lower_case(part.native()));
      for (; same != end; ++same) longer.push_back(folder / same->second);
    }
    matches = std::move(longer);
  }
  std::sort(matches.begin(), matches.end());
  return matches;
}

// A relative "neg/1.png" must not become the "1.png" of another folder, so it keeps its last folder
// unless the list is in one of that name.
ImageFinder::Paths ImageFinder::match_tails(const fs::path& name, bool absolute) {
  const fs::path list_folder = fs::absolute(list_).lexically_normal().parent_path().filename();
  const bool bare_name_will_do = absolute || name.parent_path().filename() == list_folder;
  Paths matches;
  fs::path tail = name.filename();
  for (fs::path head = name.parent_path(); !head.empty(); head = head.parent_path()) {
    if (tail.has_parent_path() || bare_name_will_do) {
      const Paths found = match_any_case(folder_, tail);
      matches.insert(matches.begin(), found.begin(), found.end());
    }
    if (!head.has_filename() || head.filename() == "..") break;
    tail = head.filename() / tail;
  }
  return matches;
}

const std::multimap<std::string, std::string>& ImageFinder::names_in(const fs::path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder.native());
  if (is_new) {
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder / ".", unreadable), end; entry != end;
         entry.increment(unreadable)) {
      const std::string name = entry->path().filename();
      listing->second.emplace(lower_case(name), name);
    }
  }
  return listing->second;
}

fs::path ImageFinder::choose(const Paths& matches, const ListEntry& entry, Tally& tally) {
  for (size_t i = 1; i < matches.size(); ++i) {
    if (std::error_code unreachable; fs::equivalent(matches[0], matches[i], unreachable)) continue;
    throw Error(entry.origin,
                fmt::format("{} could be {} or {}", entry.name, matches[0].native(), matches[i].native()),
                "write the path of the one that you mean, relative to the list");
  }
  if (tally.count++ == 0) tally.example = fmt::format("{} as {}", entry.name, matches[0].native());
  return matches[0];
}

}  // namespace haarrier
