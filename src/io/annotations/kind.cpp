#include "io/annotations/kind.h"

#include <algorithm>

#include "io/annotations/parsers.h"
#include "io/bytes.h"
#include "io/file.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr size_t kStart = 16 << 10;

Kind kind_of_xml(std::string_view text) {
  while (text.starts_with("<?") || text.starts_with("<!")) {
    const size_t end = text.find(text.starts_with("<!--") ? "-->" : ">");
    text.remove_prefix(std::min(text.find('<', end), text.size()));
  }
  const std::string_view root = text.substr(0, text.find_first_of(" \t\r\n/>"));
  if (root == "<annotation") return Kind::voc;
  if (root == "<annotations") return Kind::cvat;
  if (root == "<dataset") return Kind::dlib;
  return root == "<opencv_storage" ? Kind::cascade : Kind::unknown;
}

// The first telling key decides, so that most of a large file is never looked at.
Kind kind_of_json(std::string_view text) {
  const bool is_list = text.starts_with('[');
  for (size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
    std::string_view key =
        trim(text.substr(colon - std::min<size_t>(colon, 32), std::min<size_t>(colon, 32)));
    if (!key.ends_with('"')) continue;
    key.remove_suffix(1);
    key.remove_prefix(key.rfind('"') + 1);
    if (is_one_of(key, {"stages", "stageNum", "stageType", "stageParams"})) return Kind::cascade;
    if (is_one_of(key, {"shapes", "imagePath", "imageData"})) return Kind::labelme;
    if (is_one_of(key, {"regions", "_via_settings", "_via_img_metadata"})) return Kind::via;
    if (key == "detections") return Kind::detections;
    if (is_list && key == "coordinates") return Kind::create_ml;
    if (!is_list && is_one_of(key, {"file_name", "coco_url", "category_id", "image_id", "categories"}))
      return Kind::coco;
  }
  return Kind::unknown;
}

bool is_json(std::string_view text) {
  const std::string_view inside = text.starts_with('[') ? trim(text.substr(1)) : text;
  return inside.starts_with('{') &&
         (trim(inside.substr(1)).starts_with('"') || trim(inside.substr(1)).starts_with('}'));
}

bool starts_like_vec(std::string_view bytes) {
  if (bytes.size() < 15 || bytes.substr(7, 6) != std::string_view("\0\0\0\0\0\0", 6)) return false;
  return load_little_endian(unsigned_data(bytes), 4) > 0 &&
         load_little_endian(unsigned_data(bytes) + 4, 4) > 0 && bytes[14] == 0;
}

}  // namespace

std::string_view format_name(Kind kind) {
  switch (kind) {
    case Kind::info:
      return "OpenCV info";
    case Kind::csv:
      return "CSV";
    case Kind::coco:
      return "COCO";
    case Kind::via:
      return "VGG Image Annotator";
    case Kind::create_ml:
      return "Create ML";
    case Kind::detections:
      return "JSON lines";
    case Kind::cvat:
      return "CVAT";
    case Kind::dlib:
      return "dlib";
    case Kind::vec:
      return ".vec";
    case Kind::voc:
      return "Pascal VOC";
    case Kind::labelme:
      return "LabelMe";
    case Kind::yolo:
      return "YOLO";
    case Kind::crops:
      return "crops";
    case Kind::negatives:
      return "negatives";
    case Kind::cascade:
      return "cascade";
    case Kind::unknown:
      break;
  }
  return "unknown";
}

Kind kind_of_text(std::string_view text) {
  text = trim(text);
  if (text.starts_with('<')) return kind_of_xml(text);
  while (text.starts_with("//") && !is_info_file(text.substr(0, text.find('\n'))))
    text = trim(text.substr(std::min(text.find('\n'), text.size())));
  if (is_json(text)) return kind_of_json(text);
  if (text.size() > kStart) text = text.substr(0, kStart);
  if (text.starts_with("%YAML:") || mentions(text, "stages:")) return Kind::cascade;
  if (is_yolo(text)) return Kind::yolo;
  if (is_csv(text)) return Kind::csv;
  return is_info_file(text) ? Kind::info : Kind::unknown;
}

Kind kind_of_file(const std::string& path) {
  char buffer[kStart];
  const std::string_view bytes = read_start(path, buffer);
  if (starts_like_vec(bytes) || lower_case(path).ends_with(".vec")) return Kind::vec;
  try {
    const std::string start = to_utf8(std::string(bytes));
    if (start.find('\0') != std::string::npos) return Kind::unknown;
    const Kind kind = kind_of_text(start);
    if (kind != Kind::unknown || bytes.size() < kStart || !is_json(trim(start))) return kind;
    return kind_of_json(trim(MappedFile(path).bytes().substr(0, 16 << 20)));
  } catch (const Error&) {
    return Kind::unknown;
  }
}

}  // namespace haarrier
