#include "io/annotations/read_source.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "io/annotations/parsers.h"
#include "io/file.h"
#include "io/lists/list_text.h"
#include "io/text.h"

namespace haarrier {
namespace {

bool may_name_classes(const std::string& name) {
  return is_one_of(name, {"classes.txt", "labels.txt", "_darknet.labels"}) ||
         is_one_of(extension_of(name), {".names", ".yaml", ".yml"});
}

YoloClasses read_classes(const std::string& path) {
  return naming_file(path, [&] {
    return parse_yolo_classes(path, read_list_text(path, "a list of classes", /*may_be_empty=*/true));
  });
}

/// From the nearest folder, upwards, that has any.
YoloClasses find_yolo_classes(const std::string& folder, FolderIndex& index) {
  YoloClasses found;
  for (const Ancestor& above : ancestors_of(folder)) {
    for (const Listing::File& file : index[above.path].files) {
      if (!may_name_classes(file.lower)) continue;
      const std::string path = joined(above.path, file.name);
      YoloClasses classes = read_classes(path);
      if (classes.names.empty()) continue;
      if (!found.names.empty() && found.names != classes.names) {
        throw Error(path, fmt::format("names other classes than {}", found.file.native()),
                    "remove the one that does not belong to these labels");
      }
      if (!found.has_keypoints) found = std::move(classes);
    }
    if (!found.names.empty()) break;
  }
  return found;
}

[[noreturn]] void refuse_unknown(const std::string& path, std::string_view text) {
  const std::string start = lower_case(trim(text).substr(0, 1));
  if (start != "<") JsonText(text, path).root();  // Damage is the likelier cause.
  throw Error(path,
              start == "<" ? "is XML, but neither Pascal VOC, CVAT nor dlib's"
                           : "is JSON, but neither COCO, LabelMe, Create ML nor the VGG Image Annotator's",
              "export the annotations as COCO, VOC, YOLO or CSV");
}

ListFile parse(Kind kind, const std::filesystem::path& path, std::string_view text,
               const YoloClasses& classes) {
  switch (kind) {
    case Kind::voc:
      return parse_voc(path, text);
    case Kind::cvat:
      return parse_cvat(path, text);
    case Kind::dlib:
      return parse_dlib(path, text);
    case Kind::coco:
      return parse_coco(path, text);
    case Kind::labelme:
      return parse_labelme(path, text);
    case Kind::via:
      return parse_via(path, text);
    case Kind::create_ml:
      return parse_create_ml(path, text);
    case Kind::detections:
      return parse_detections(path, text);
    case Kind::csv:
      return parse_csv(path, text);
    case Kind::yolo:
      return parse_yolo(path, text, classes);
    case Kind::info:
      return parse_info_file(path, text);
    case Kind::cascade:
      throw Error(path, "is a cascade, not a data set", "check the order of the arguments");
    default:
      refuse_unknown(path, text);
  }
}

ListFile list_crops(const Source& source) {
  ListFile list{source.folder};
  for (const std::string& image : source.files) {
    ListEntry& entry = list.entries.emplace_back(ListEntry{
        .form = BoxForm::whole_image, .is_background = source.kind == Kind::negatives, .path = image});
    if (!entry.is_background) entry.objects.push_back({{0, 0, 1, 1}, source.label});
  }
  return list;
}

}  // namespace

ListFile parse_annotations(Kind kind, const std::string& path, std::string_view text, FolderIndex& index) {
  const YoloClasses classes =
      kind == Kind::yolo ? find_yolo_classes(std::string(folder_of(path)), index) : YoloClasses();
  ListFile list = parse(kind, path, text, classes);
  list.companion = classes.file;
  if (is_per_image(kind)) list.entries[0].own_file = path;
  return list;
}

ListFile parse_source(const Source& source, FolderIndex& index) {
  if (source.kind == Kind::crops || source.kind == Kind::negatives) return list_crops(source);
  YoloClasses classes;
  if (source.kind == Kind::yolo)
    classes = source.yaml.empty() ? find_yolo_classes(source.folder, index) : read_classes(source.yaml);
  std::vector<std::vector<ListEntry>> entries(source.files.size());
  ListFile list{.path = source.files[0], .companion = classes.file};
  parallel_for(entries.size(), 0, [&](size_t i) {
    const std::filesystem::path path = source.files[i];
    try {
      ListFile one = parse(source.kind, path,
                           read_list_text(path, "an annotation file", source.kind == Kind::yolo), classes);
      if (is_per_image(source.kind)) one.entries[0].own_file = path;
      if (i == 0) list.notes = std::move(one.notes);
      entries[i] = std::move(one.entries);
    } catch (const Error& error) {
      entries[i] = {{.problems = error.problems()}};
    }
  });
  list.entries = std::move(entries[0]);
  list.entries.reserve(entries.size());
  for (size_t i = 1; i < entries.size(); ++i) std::ranges::move(entries[i], std::back_inserter(list.entries));
  return list;
}

}  // namespace haarrier
