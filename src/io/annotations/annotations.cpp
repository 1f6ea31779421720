#include "haarrier/annotations.h"

#include <fmt/format.h>

#include <unordered_set>

#include "io/annotations/data_yaml.h"
#include "io/annotations/nearby_images.h"
#include "io/annotations/read_source.h"
#include "io/cascade/formats.h"
#include "io/file.h"
#include "io/image/folder.h"
#include "io/lists/check_entries.h"
#include "io/lists/image_finder.h"
#include "io/lists/list_text.h"
#include "io/text.h"
#include "io/vec.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// Files such as data.yaml describe the YOLO set of their folder.
bool describes_its_folder(const std::string& path) {
  return is_one_of(extension_of(path), {".names", ".data"}) || file_name_of(path) == "classes.txt" ||
         is_data_yaml(path);
}

/// Gathers the entries of a set's sources, and checks them together.
class Reader {
 public:
  Reader(const fs::path& path, const DatasetOptions& options) : options_(options), all_{path} {}

  Annotations read() && {
    std::string path = all_.path;
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    if (is_folder(path)) {
      add_folder(path);
    } else {
      add_file(path);
    }
    if (all_.entries.empty() && found_.images.empty()) {
      throw Error(all_.path, "names no images",
                  "give annotations, such as an info file with lines like \"cat.jpg 1 20 10 40 40\"");
    }
    Annotations checked = check_entries(std::move(all_));
    if (found_.images.empty()) {
      found_.images = std::move(checked.images);
    } else {
      std::ranges::move(checked.images, std::back_inserter(found_.images));
    }
    found_.notes = std::move(checked.notes);
    found_.problems = std::move(checked.problems);
    return std::move(found_);
  }

 private:
  void add_file(const std::string& path) {
    Kind kind = is_file(path) ? kind_of_file(path) : Kind::unknown;  // A pipe can be read only once.
    if (kind == Kind::vec) return add_vec(path);
    if (kind == Kind::unknown && is_file(path)) {
      if (is_data_yaml(path)) return add_folder(root_of_data_yaml(path), path);
      if (describes_its_folder(path)) return add_folder(std::string(folder_of(path)));
      if (FolderSources listed = find_listed_sources(path, index_); !listed.sources.empty()) {
        found_.files.emplace_back(path);
        return add_sources(listed);
      }
    }
    const std::string text = read_list_text(path, "an annotation file");
    if (kind == Kind::unknown) kind = kind_of_text(text);
    // The parser that its name suggests can say best what is wrong.
    if (kind == Kind::unknown && !mentions("<{[", trim(text).substr(0, 1)) &&
        !extension_of(path).starts_with(".json"))
      kind = is_one_of(extension_of(path), {".csv", ".tsv"}) ? Kind::csv : Kind::info;
    found_.files.emplace_back(path);
    add_list(kind, parse_annotations(kind, path, text, index_), {});
  }

  void add_folder(const std::string& folder, const std::string& yaml = "") {
    FolderSources found = find_sources(folder, yaml, options_.split, index_);
    add_sources(found);
    if (!is_per_image(found.sources[0].kind)) return;
    found_.files.insert(found_.files.end(), found.lists.begin(), found.lists.end());
    list_unannotated(found);
  }

  void add_sources(FolderSources& found) {
    std::ranges::move(found.notes, std::back_inserter(all_.notes));
    for (Source& source : found.sources) {
      if (source.kind == Kind::vec) {
        add_vec(source.files[0]);
        continue;
      }
      add_list(source.kind, parse_source(source, index_), found.image_folders);
      if (source.kind != Kind::crops && source.kind != Kind::negatives)
        found_.files.insert(found_.files.end(), source.files.begin(), source.files.end());
    }
  }

  void add_list(Kind kind, ListFile list, std::span<const std::string> image_folders) {
    if (found_.format.empty() && kind != Kind::negatives) found_.format = format_name(kind);
    if (!list.companion.empty() && std::ranges::count(found_.files, list.companion) == 0)
      found_.files.push_back(list.companion);
    choose_subset(list);
    if (kind == Kind::info) {
      find_listed_images(list);
    } else if (kind != Kind::crops && kind != Kind::negatives) {
      find_nearby_images(list, index_, image_folders);
    }
    std::ranges::move(list.notes, std::back_inserter(all_.notes));
    if (all_.entries.empty()) return all_.entries.swap(list.entries);
    std::ranges::move(list.entries, std::back_inserter(all_.entries));
  }

  /// For a file that itself says which images are for testing.
  void choose_subset(ListFile& list) const {
    std::set<SetPart> parts;
    for (const ListEntry& entry : list.entries)
      parts.insert(entry.subset.empty() ? SetPart::none : part_named(entry.subset));
    if (parts.size() < 2) return;
    const PartChoice choice(parts, options_.split, list.path);
    std::erase_if(list.entries,
                  [&](const ListEntry& entry) { return !choice.takes(part_named(entry.subset)); });
    if (!choice.note().empty()) list.notes.push_back(choice.note());
  }

  void add_vec(const std::string& path) {
    const VecFile vec = read_vec(path);
    const Size size = vec.window(options_.window);
    found_.format = format_name(Kind::vec);
    found_.files.emplace_back(path);
    if (static_cast<size_t>(vec.promised) != vec.count()) {
      all_.notes.push_back(fmt::format("{}: the header promises {} samples and the file holds {}", path,
                                       vec.promised, vec.count()));
    }
    found_.images.reserve(found_.images.size() + vec.count());
    for (size_t i = 0; i < vec.count(); ++i) {
      auto pixels = std::make_shared<GrayImage>(size);
      std::copy_n(vec.sample(i, size).pixels, vec.area, pixels->pixels.begin());
      found_.images.push_back(
          {vec.path, size, {{to_box({0, 0, size.width, size.height})}}, "", std::move(pixels)});
    }
  }

  void list_unannotated(const FolderSources& found) {
    std::set<std::string_view> folders;
    std::unordered_set<std::string_view> annotated(all_.entries.size());
    for (const ListEntry& entry : all_.entries) {
      if (entry.path.empty()) continue;
      folders.insert(folder_of(entry.path));
      annotated.insert(entry.path);
    }
    std::unordered_set<std::string_view> elsewhere;
    for (const std::string& file : found.left_out) elsewhere.insert(stem_of(file));
    for (const std::string_view folder : folders) {
      for (const Listing::File& file : index_[std::string(folder)].files) {
        const std::string path = joined(folder, file.name);
        if (!annotated.contains(path) && has_image_extension(path) && !elsewhere.contains(stem_of(path)))
          found_.unannotated.emplace_back(path);
      }
    }
    if (found_.unannotated.empty()) return;
    all_.notes.push_back(fmt::format(
        "{}: {} left out for having no annotation file, such as {}", all_.path.native(),
        counted(found_.unannotated.size(), "image is", "images are"), found_.unannotated[0].native()));
  }

  const DatasetOptions& options_;
  FolderIndex index_;
  ListFile all_;
  Annotations found_;
};

}  // namespace

Annotations examine_annotations(const fs::path& path, const DatasetOptions& options) {
  return Reader(path, options).read();
}

Annotations read_annotations(const fs::path& path, const DatasetOptions& options) {
  Annotations annotations = examine_annotations(path, options);
  if (!annotations.problems.empty()) throw Error(std::move(annotations.problems));
  return annotations;
}

Dataset read_dataset(const fs::path& path, const DatasetOptions& options) {
  return naming_file(path.native(),
                     [&] { return choose_label(read_annotations(path, options), options.label); });
}

bool is_dataset(const fs::path& path) {
  if (is_folder(path)) return !is_checkpoint(path) && !is_stage_directory(path);
  if (!is_file(path) || path.filename() == "AdaBoostCARTHaarClassifier.txt") return false;
  if (const Kind kind = kind_of_file(path); kind != Kind::unknown) return kind != Kind::cascade;
  return is_one_of(extension_of(path.native()),
                   {".txt", ".dat", ".lst", ".info", ".csv", ".tsv", ".jsonl", ".zip"}) ||
         describes_its_folder(path);
}

}  // namespace haarrier
