#include "haarrier/dataset.h"

#include "io/file.h"
#include "io/image/folder.h"
#include "io/lists/checked_dataset.h"
#include "io/lists/image_finder.h"
#include "io/lists/image_list.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr const char* kInfoForm = "give an info file, with lines such as \"cat.jpg 1 20 10 40 40\"";
constexpr const char* kListForm = "give a text file that names an image on each line";

std::string read_list_text(const fs::path& path, const char* fix) {
  return naming_file(path.native(), [&] {
    std::string text = to_utf8(read_file(path));
    refuse_placeholder(text, "a list of images");
    if (text.find('\0') != std::string::npos) throw Error("", "is not a text file", fix);
    if (trim(text).starts_with('<') || trim(text).starts_with('{')) {
      throw Error("", "is XML or JSON, not a list of images", fix);
    }
    return text;
  });
}

ListFile not_empty(ListFile list, const char* fix) {
  if (list.entries.empty()) throw Error(list.path, "names no images", fix);
  return list;
}

ListFile read_info_or_names(const fs::path& path) {
  const std::string text = read_list_text(path, kListForm);
  return not_empty(is_info_file(text) ? parse_info_file(path, text) : parse_name_list(path, text), kListForm);
}

}  // namespace

Dataset read_info_dataset(const fs::path& path) {
  if (is_folder(path)) throw Error(path, "is a folder, not an annotation file", kInfoForm);
  return checked_dataset(not_empty(parse_info_file(path, read_list_text(path, kInfoForm)), kInfoForm));
}

namespace {

Dataset read_without_boxes(const fs::path& path) {
  if (is_folder(path)) {
    const std::vector<fs::path> files = list_images(path);
    if (files.empty()) {
      throw Error(path, "holds no images", "fill it with JPEG, PNG, BMP, PNM, TIFF or WebP files");
    }
    return checked_dataset(files);
  }
  if (has_image_extension(path.native()) || is_image_file(path)) return checked_dataset(std::vector{path});

  ListFile list = read_info_or_names(path);
  for (ListEntry& entry : list.entries) {
    if (entry.boxes.empty()) continue;
    entry.problems.push_back({entry.origin, entry.name + " has boxes, but a background shows no object",
                              "list only images without the object, a path on each line"});
  }
  return checked_dataset(std::move(list));
}

}  // namespace

Dataset read_backgrounds(const fs::path& path) {
  Dataset dataset = read_without_boxes(path);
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
