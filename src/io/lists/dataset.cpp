#include "haarrier/dataset.h"

#include "io/file.h"
#include "io/image/folder.h"
#include "io/lists/check_entries.h"
#include "io/lists/image_finder.h"
#include "io/lists/image_list.h"
#include "io/lists/list_text.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListForm = "give a text file that names an image on each line";

ListFile read_info_or_names(const fs::path& path) {
  const std::string text = read_list_text(path, "a list of images");
  if (trim(text).starts_with('<') || trim(text).starts_with('{')) {
    throw Error(path, "is XML or JSON, not a list of images", kListForm);
  }
  ListFile list = is_info_file(text) ? parse_info_file(path, text) : parse_name_list(path, text);
  if (list.entries.empty()) throw Error(path, "names no images", kListForm);
  return list;
}

ListFile list_backgrounds(const fs::path& path) {
  ListFile list{path};
  if (is_folder(path)) {
    for (const fs::path& file : list_images(path)) list.entries.push_back({.path = file});
    if (list.entries.empty())
      throw Error(path, "holds no images", "fill it with JPEG, PNG or other image files");
  } else if (has_image_extension(path.native()) || is_image_file(path)) {
    list.entries.push_back({.path = path});
  } else {
    list = read_info_or_names(path);
    find_listed_images(list);
  }
  for (ListEntry& entry : list.entries) {
    if (entry.objects.empty()) continue;
    entry.problems.push_back({entry.origin, entry.name + " has boxes, but a background shows no object",
                              "list only images without the object, a path on each line"});
  }
  return list;
}

}  // namespace

Dataset read_backgrounds(const fs::path& path) {
  Annotations checked = check_entries(list_backgrounds(path));
  if (!checked.problems.empty()) throw Error(std::move(checked.problems));
  Dataset dataset = choose_label(checked);
  for (AnnotatedImage& image : dataset.images) image.is_background = true;
  return dataset;
}

ImageList read_image_list(const fs::path& path) {
  ListFile list = read_info_or_names(path);
  ImageFinder finder(path);
  ImageList found{.notes = std::move(list.notes)};
  for (const ListEntry& entry : list.entries) {
    found.images.push_back({finder.find(entry).value_or(finder.expected_path(entry)), entry.origin});
  }
  for (std::string& note : finder.notes()) found.notes.push_back(std::move(note));
  return found;
}

}  // namespace haarrier
