#include <fmt/format.h>

#include <cmath>

#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"
#include "io/lists/list_text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// The numbers under `keys`, or none and a problem in `entry`.
std::vector<double> numbers_at(Json map, std::initializer_list<std::string_view> keys, ListEntry& entry) {
  std::vector<double> numbers;
  for (const std::string_view key : keys) {
    const auto number = parse_point_or_comma(map[key].word());
    if (!number) {
      entry.problems.push_back(number_problem(entry.origin, map[key].word()));
      entry.problems.back().cause += fmt::format(" (\"{}\")", key);
      return {};
    }
    numbers.push_back(*number);
  }
  return numbers;
}

void add_labelme_shape(Json shape, ListEntry& entry) {
  const std::string type = shape["shape_type"].text();
  std::vector<double> n;
  if (!shape["points"].append_numbers(n) || n.empty() || n.size() % 2 != 0) {
    return entry.problems.push_back(
        {entry.origin, "a shape's \"points\" are not pairs of numbers", "draw it again"});
  }
  if (n.size() == 2 || is_one_of(type, {"point", "points", "line", "linestrip"})) {
    ++entry.points;
    return;
  }
  const double diameter = 2 * std::hypot(n[2] - n[0], n[3] - n[1]);
  const Json flags = shape["flags"];
  entry.objects.push_back({type == "circle" ? from_centre(n[0], n[1], diameter, diameter) : box_around(n),
                           shape["label"].text(),
                           is_yes(shape["difficult"].word()) || is_yes(flags["difficult"].word()) ||
                               is_yes(flags["ignore"].word()) || is_yes(flags["iscrowd"].word()),
                           parse_decimal(shape["score"].word())});
}

std::string via_label(Json attributes) {
  for (const char* key : {"label", "class", "name", "type"}) {
    if (attributes[key]) return attributes[key].text();
  }
  return attributes.size() > 0 ? (*attributes.begin()).text() : "";
}

}  // namespace

ListEntry named_entry(const fs::path& path, std::string name) {
  ListEntry entry{std::move(name), path.native()};
  entry.origin.append(" (").append(entry.name).append(")");
  if (entry.name.empty()) entry.problems.push_back({path, "an image has no file name", "give it one"});
  return entry;
}

ListFile parse_labelme(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  const Json root = json.root();
  if (!root["shapes"])
    throw Error(path, "is not a LabelMe file: it has no \"shapes\"", "move it out of the folder");
  ListEntry entry{.name = root["imagePath"].text(), .origin = path, .form = BoxForm::corners};
  entry.stated = stated_size(root["imageWidth"].word(), root["imageHeight"].word());
  for (const Json shape : root["shapes"]) add_labelme_shape(shape, entry);
  ListFile list{path};
  list.entries.push_back(std::move(entry));
  return list;
}

void add_via_region(Json shape, Json attributes, ListEntry& entry) {
  const std::string_view type = shape["name"].word();
  std::vector<double> n;
  if (type == "rect") {
    n = numbers_at(shape, {"x", "y", "width", "height"}, entry);
    if (!n.empty()) entry.objects.push_back({{n[0], n[1], n[2], n[3]}, via_label(attributes)});
  } else if (type == "circle" || type == "ellipse") {
    n = numbers_at(shape, {"cx", "cy", type == "circle" ? "r" : "rx", type == "circle" ? "r" : "ry"}, entry);
    if (n.empty()) return;
    const double angle = parse_decimal(shape["theta"].word()).value_or(0);
    entry.objects.push_back(
        {from_centre(n[0], n[1], 2 * std::hypot(n[2] * std::cos(angle), n[3] * std::sin(angle)),
                     2 * std::hypot(n[2] * std::sin(angle), n[3] * std::cos(angle))),
         via_label(attributes)});
  } else if (std::vector<double> ys; shape["all_points_x"].append_numbers(n) &&
                                     shape["all_points_y"].append_numbers(ys) && n.size() > 2 &&
                                     ys.size() > 2) {
    const auto [left, right] = std::ranges::minmax(n);
    const auto [top, bottom] = std::ranges::minmax(ys);
    entry.objects.push_back({from_corners(left, top, right, bottom), via_label(attributes)});
  } else {
    ++entry.points;
  }
}

ListFile parse_via(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  const Json project = json.root()["_via_img_metadata"];
  ListFile list{path};
  for (const Json image : project ? project : json.root()) {
    ListEntry& entry = list.entries.emplace_back(named_entry(path, image["filename"].text()));
    for (const Json region : image["regions"])
      add_via_region(region["shape_attributes"], region["region_attributes"], entry);
  }
  return list;
}

ListFile parse_create_ml(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  ListFile list{path};
  for (const Json image : json.root()) {
    const Json name = image["image"] ? image["image"] : image["imagefilename"];
    ListEntry& entry = list.entries.emplace_back(named_entry(path, name.text()));
    for (const Json object : image["annotations"] ? image["annotations"] : image["annotation"]) {
      const std::vector<double> n = numbers_at(object["coordinates"], {"x", "y", "width", "height"}, entry);
      if (!n.empty()) entry.objects.push_back({from_centre(n[0], n[1], n[2], n[3]), object["label"].text()});
    }
  }
  return list;
}

ListFile parse_detections(const fs::path& path, std::string_view text) {
  ListFile list{path};
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty()) continue;
    ListEntry& entry = list.entries.emplace_back(ListEntry{.origin = place(path, number)});
    try {
      const JsonText json(line);
      const Json root = json.root();
      entry.name = root["image"].text();
      if (entry.name.empty() || !root["detections"]) throw Error("", R"(lacks "image" or "detections")", "");
      entry.stated = stated_size(root["width"].word(), root["height"].word());
      for (const Json found : root["detections"]) {
        const std::vector<double> n = numbers_at(found, {"x", "y", "width", "height"}, entry);
        if (!n.empty())
          entry.objects.push_back(
              {{n[0], n[1], n[2], n[3]}, "", false, parse_decimal(found["score"].word())});
      }
    } catch (const Error& error) {
      entry.problems.push_back(
          {entry.origin, error.problems().front().cause, "keep each image's JSON whole, on one line"});
    }
  }
  return list;
}

}  // namespace haarrier
