#include "io/annotations/nearby_images.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/annotations/parts.h"
#include "io/file.h"
#include "io/lists/image_finder.h"

namespace haarrier {
namespace {

using Paths = std::vector<std::string>;

class NearbyImages {
 public:
  NearbyImages(const std::string& file, FolderIndex& index)
      : file_(file), ancestors_(ancestors_of(std::string(folder_of(file)))), index_(index) {
    places_.push_back(ancestors_[0].path);
    for (size_t level = 0; level < ancestors_.size(); ++level) add_places_in(level);
  }

  /// In the first of the usual places that has any.
  Paths find(const ListEntry& entry) {
    std::string name = entry.name;
    Paths found = mentions(name, "\\") ? in_places(name) : Paths();
    std::ranges::replace(name, '\\', '/');
    const bool has_folder = mentions(name, "/") && !is_absolute_anywhere(name);
    if (found.empty() && has_folder) found = in_places(name);
    for (size_t level = 1; found.empty() && has_folder && level < ancestors_.size(); ++level) {
      found = in_folder(ancestors_[level].path, name);
    }
    if (found.empty() && (!has_folder || !entry.own_file.empty())) {
      for (const std::string& bare : bare_names(entry)) {
        if (found.empty()) found = in_places(bare);
      }
    }
    return found;
  }

  /// In all of these folders.
  Paths find_anywhere(const ListEntry& entry, const Paths& folders) {
    Paths found;
    for (const std::string& bare : bare_names(entry)) {
      for (const std::string& folder : folders)
        std::ranges::move(in_folder(folder, bare), std::back_inserter(found));
      if (!found.empty()) break;
    }
    return found;
  }

  /// The folders below the annotations' or beside it, but not those of another part of the set.
  Paths wider_places(std::span<const std::string> more) {
    const bool is_beside_images = ancestors_.size() > 1 && is_annotation_folder_name(ancestors_[0].name);
    Paths folders = index_.walk(ancestors_[is_beside_images].path, 2);
    folders.insert(folders.end(), more.begin(), more.end());
    const SetPart own = part_of_path(joined(ancestors_[0].name, stem_of(file_)));
    std::erase_if(folders, [&](const std::string& folder) {
      const SetPart part = part_of_path(file_name_of(folder));
      return own != SetPart::none && part != SetPart::none && part != own;
    });
    std::ranges::sort(folders);
    folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
    return folders;
  }

  std::string spell_places() const {
    std::string text;
    for (const std::string& place : places_)
      text += (text.empty() ? "" : ", ") + (place.empty() ? "." : place);
    return text;
  }

 private:
  /// Whether "instances_val2017.json" or "train_labels.csv" is named after the folder.
  bool is_named_after(const std::string& folder) const {
    const std::string stem = fmt::format("_{}_", lower_case(stem_of(file_)));
    return mentions(stem, fmt::format("_{}_", lower_case(folder)));
  }

  // From labels/train, the images are in images/train, or else in images.
  void add_places_in(size_t level) {
    const std::string& above = ancestors_[level].path;
    for (const std::string& name : index_[above].folders) {
      const std::string folder = joined(above, name);
      if (level <= 1 && folder != ancestors_[0].path && is_named_after(name)) places_.push_back(folder);
      if (!is_image_folder_name(name)) continue;
      std::string mirror = folder;
      for (size_t i = level; i-- > 1;) mirror = joined(mirror, ancestors_[i - 1].name);
      if (mirror != folder && is_folder(mirror)) places_.push_back(mirror);
      // Farther up, a folder of that name may be anybody's.
      if (level > 1 && !is_annotation_folder_name(ancestors_[level - 1].name)) continue;
      for (const std::string& inner : index_[folder].folders) {
        if (is_named_after(inner) || (level > 0 && inner == ancestors_[0].name))
          places_.push_back(joined(folder, inner));
      }
      places_.push_back(folder);
    }
  }

  // An image and its annotation file are often renamed together, which leaves the name inside stale.
  static Paths bare_names(const ListEntry& entry) {
    std::string stated = entry.name.substr(entry.name.find_last_of("/\\") + 1);
    if (entry.own_file.empty()) return {stated};
    const std::string stem(stem_of(entry.own_file));
    if (stated.empty()) return {stem};
    return {stem + stated.substr(stem_of(stated).size()), stem, stated};
  }

  Paths in_folder(const std::string& base, std::string_view name) {
    while (name.starts_with("./")) name.remove_prefix(2);
    const std::string folder = joined(base, folder_of(name));
    Paths found;
    for (const std::string_view match : index_[folder].match(file_name_of(name))) {
      std::string path = joined(folder, match);
      if (path != file_) found.push_back(std::move(path));
    }
    return found;
  }

  Paths in_places(std::string_view name) {
    for (const std::string& place : places_) {
      if (Paths found = in_folder(place, name); !found.empty()) return found;
    }
    return {};
  }

  const std::string& file_;
  std::vector<Ancestor> ancestors_;
  FolderIndex& index_;
  Paths places_;
};

bool is_unplaced(const ListEntry& entry) {
  return entry.path.empty() && (!entry.name.empty() || !entry.own_file.empty());
}

void settle(ListEntry& entry, Paths found) {
  if (found.size() == 1) entry.path = std::move(found[0]);
  if (found.size() < 2) return;
  entry.problems.push_back({entry.origin, fmt::format("its image could be {} or {}", found[0], found[1]),
                            "move or rename the one that is not meant"});
  entry.name.clear();
  entry.own_file.clear();
}

}  // namespace

bool is_image_folder_name(std::string_view name) {
  return is_one_of(lower_case(name),
                   {"images", "image", "img", "imgs", "jpegimages", "pngimages", "photos", "frames"});
}

bool is_annotation_folder_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return mentions(lower, "annot") || mentions(lower, "label") ||
         is_one_of(lower, {"ann", "anns", "xml", "xmls", "json", "jsons", "csv", "txt", "voc", "coco", "yolo",
                           "cvat", "gt"});
}

void find_nearby_images(ListFile& list, FolderIndex& index, std::span<const std::string> last_resorts) {
  NearbyImages nearby(list.path.native(), index);
  ImageFinder finder(list.path);
  bool found_any = false;
  for (ListEntry& entry : list.entries) {
    if (!is_unplaced(entry)) continue;
    settle(entry, nearby.find(entry));
    try {
      if (entry.is_sought()) entry.path = finder.find(entry).value_or("");
    } catch (const Error& ambiguous) {
      entry.problems.push_back(ambiguous.problems().front());
      entry.name.clear();
    }
    found_any |= !is_unplaced(entry);
  }
  std::ranges::move(finder.notes(), std::back_inserter(list.notes));

  const Paths wider = found_any ? Paths() : nearby.wider_places(last_resorts);
  Tally strays;
  for (ListEntry& entry : list.entries) {
    if (!is_unplaced(entry)) continue;
    if (!finder.names_a_present_folder(entry)) settle(entry, nearby.find_anywhere(entry, wider));
    if (!entry.path.empty()) strays.add(entry.path);
    if (!is_unplaced(entry)) continue;
    const std::string name =
        entry.name.empty() ? fmt::format("an image called {}", stem_of(entry.own_file)) : entry.name;
    entry.problems.push_back(
        is_utf8(name)
            ? Problem{entry.origin, fmt::format("cannot find {} in {}", name, nearby.spell_places()),
                      "put the images beside the annotations, or in a folder called images there or above"}
            : finder.missing(entry));
  }
  strays.report(list.notes, list.path, "image", "found by name in another folder");
}

}  // namespace haarrier
