#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/annotations/json.h"
#include "io/lists/list_file.h"

// Each takes a file's text, and its path for messages. A fault of one record becomes a problem of its entry;
// only a file that cannot be read at all throws Error.
namespace haarrier {

ListFile parse_voc(const std::filesystem::path& path, std::string_view text);
ListFile parse_cvat(const std::filesystem::path& path, std::string_view text);
ListFile parse_dlib(const std::filesystem::path& path, std::string_view text);

ListFile parse_coco(const std::filesystem::path& path, std::string_view text);
ListFile parse_labelme(const std::filesystem::path& path, std::string_view text);
ListFile parse_via(const std::filesystem::path& path, std::string_view text);
ListFile parse_create_ml(const std::filesystem::path& path, std::string_view text);
/// The lines of `haarrier detect --format jsonl`.
ListFile parse_detections(const std::filesystem::path& path, std::string_view text);

ListFile parse_csv(const std::filesystem::path& path, std::string_view text);
/// Whether the text, which may be a file's start, has a header or rows that parse_csv takes.
bool is_csv(std::string_view text);

/// What the files around a YOLO set say about its lines.
struct YoloClasses {
  std::vector<std::string> names;  ///< Without any, the labels are the numbers.
  bool has_keypoints = false;      ///< They follow the box.
  std::filesystem::path file;
};

/// Reads classes.txt or obj.names, with a name on each line, or data.yaml.
YoloClasses parse_yolo_classes(const std::filesystem::path& path, std::string_view text);

ListFile parse_yolo(const std::filesystem::path& path, std::string_view text, const YoloClasses& classes);
bool is_yolo(std::string_view text);

/// An entry for a record that has no line of its own, as JSON files are often one line.
ListEntry named_entry(const std::filesystem::path& path, std::string name);

/// Adds a region of the VGG Image Annotator, which its CSV files hold as JSON too.
void add_via_region(Json shape, Json attributes, ListEntry& entry);

}  // namespace haarrier
