#include "io/lists/image_finder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "io/image/header.h"
#include "io/lists/folded_name.h"
#include "io/paths.h"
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

// Most images are where the list says. Reading the header, which is needed anyway, then spares asking first.
void take_images_as_named(ListFile& list) {
  const std::string folder = list.path.parent_path();
  parallel_for(list.entries.size(), 0, [&](size_t i) {
    ListEntry& entry = list.entries[i];
    if (!entry.is_sought() || mentions_any(entry.name, {"\\", "./", "//"})) return;
    std::string path = entry.name.starts_with('/') ? entry.name : joined(folder, entry.name);
    try {
      entry.header = read_image_header(path);
      entry.path = std::move(path);
    } catch (const Error&) {  // It is looked for, and its fault told, later.
    }
  });
}

}  // namespace

bool is_absolute_anywhere(std::string_view name) {
  const size_t slash = name.find_first_of("/\\");
  return slash == 0 || (slash != std::string_view::npos && name[slash - 1] == ':');
}

std::optional<fs::path> ImageFinder::find(const ListEntry& entry) {
  const fs::path name = portable_path(entry.name);
  const bool has_backslash = entry.name.find('\\') != std::string::npos;
  for (const fs::path& base : {folder_, fs::path()}) {
    // Outside Windows, a backslash may be part of a name.
    if (has_backslash && exists_quietly(base / entry.name)) return base / entry.name;
    if (fs::path path = base / name; exists_quietly(path)) return path;
  }
  for (const fs::path& base : {folder_, fs::path()}) {
    if (const Paths found = match_any_case(base, name); !found.empty()) return choose(found, entry, recased_);
  }
  if (names_a_present_folder(entry)) return std::nullopt;
  const Paths found = match_tails(name, is_absolute_anywhere(entry.name));
  return found.empty() ? std::nullopt : std::optional(choose(found, entry, rerooted_));
}

bool ImageFinder::names_a_present_folder(const ListEntry& entry) const {
  const fs::path folder = portable_path(entry.name).parent_path();
  return !folder.empty() && !is_absolute_anywhere(entry.name) && exists_quietly(folder_ / folder);
}

fs::path ImageFinder::expected_path(const ListEntry& entry) const {
  const fs::path name = portable_path(entry.name);
  return is_absolute_anywhere(entry.name) ? name : folder_ / name;
}

Problem ImageFinder::missing(const ListEntry& entry) const {
  if (!is_utf8(entry.name)) {
    return {entry.origin, fmt::format("cannot find {}, whose name is not in UTF-8", entry.name),
            "save the file as UTF-8 (in Excel, as \"CSV UTF-8\")"};
  }
  const char* places = is_absolute_anywhere(entry.name)
                           ? "at that path nor, by the end of that path, beside the list"
                           : "beside the list nor in the working directory";
  return {entry.origin, fmt::format("cannot find {}: it is neither {}", entry.name, places),
          fmt::format("correct the path, which starts from {}, or remove the line",
                      folder_.empty() ? "the list's folder" : folder_.native())};
}

std::vector<std::string> ImageFinder::notes() const {
  std::vector<std::string> notes;
  recased_.report(notes, list_.native(), "path", "found in another letter case");
  rerooted_.report(notes, list_.native(), "path", "re-rooted to the list's folder");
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
      auto [same, end] = names_in(folder).equal_range(folded_name(part.native()));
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
      listing->second.emplace(folded_name(name), name);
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
  tally.add(fmt::format("{} as {}", entry.name, matches[0].native()));
  return matches[0];
}

void find_listed_images(ListFile& list) {
  take_images_as_named(list);
  ImageFinder finder(list.path);
  for (ListEntry& entry : list.entries) {
    if (!entry.is_sought()) continue;
    try {
      entry.path = finder.find(entry).value_or("");
      if (entry.path.empty()) entry.problems.push_back(finder.missing(entry));
    } catch (const Error& ambiguous) {
      entry.problems.push_back(ambiguous.problems().front());
    }
  }
  for (std::string& note : finder.notes()) list.notes.push_back(std::move(note));
}

}  // namespace haarrier
