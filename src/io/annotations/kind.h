#pragma once
#include <string>
#include <string_view>

namespace haarrier {

/// What a file holds, or a folder of images means.
enum class Kind {
  unknown,
  cascade,
  info,
  csv,
  coco,
  via,
  create_ml,
  detections,
  cvat,
  dlib,
  vec,
  voc,
  labelme,
  yolo,
  crops,
  negatives,
};

/// Whether each image has a file of its own.
inline bool is_per_image(Kind kind) {
  return kind == Kind::voc || kind == Kind::labelme || kind == Kind::yolo;
}

/// For people to read.
std::string_view format_name(Kind kind);

/// Recognises a file by its text, or by enough of its start.
Kind kind_of_text(std::string_view text);

/// Reads no more of the file than it needs. Unknown if it cannot be read.
Kind kind_of_file(const std::string& path);

}  // namespace haarrier
