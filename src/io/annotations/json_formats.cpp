#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "base/parallel.h"
#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"
#include "io/lists/list_text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// The numbers under `keys`, or none and a problem in `entry`.
std::vector<double> numbers_at(Value map, std::initializer_list<std::string_view> keys, ListEntry& entry) {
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

/// An entry for a record that has no line of its own, as JSON files are often one line.
ListEntry named_entry(const fs::path& path, std::string name) {
  ListEntry entry{std::move(name), path.native()};
  entry.origin.append(" (").append(entry.name).append(")");
  if (entry.name.empty()) entry.problems.push_back({path, "an image has no file name", "give it one"});
  return entry;
}

// Spreadsheets and data frames turn the id 7 into 7.0.
std::string_view id_of(Value value) {
  const std::string_view id = value.word();
  return id.ends_with(".0") ? id.substr(0, id.size() - 2) : id;
}

class CocoReader {
 public:
  CocoReader(const fs::path& path, Value root) : list_{path} {
    for (const Value category : root["categories"])
      labels_[id_of(category["id"])] = text_of(category["name"]);
    for (const Value image : root["images"]) add_image(image);
    for (const Value annotation : root["annotations"]) assign(annotation);
  }

  ListFile read() && {
    parallel_for(annotations_.size(), 0, [&](size_t i) {
      std::vector<double> numbers;
      list_.entries[i].objects.reserve(annotations_[i].size());
      for (const Value annotation : annotations_[i]) add_object(annotation, list_.entries[i], numbers);
    });
    if (!strays_.problems.empty()) list_.entries.push_back(std::move(strays_));
    return std::move(list_);
  }

 private:
  void add_image(Value image) {
    const Value name = image["file_name"] ? image["file_name"] : image["coco_url"];
    ListEntry entry = named_entry(list_.path, text_of(name));
    entry.stated = stated_size(image["width"].word(), image["height"].word());
    const auto [first, is_new] = images_.try_emplace(id_of(image["id"]), list_.entries.size());
    if (!is_new && list_.entries[first->second].name != entry.name) {
      entry.problems.push_back({entry.origin,
                                fmt::format("has the id \"{}\", and so has {}", excerpt(first->first),
                                            list_.entries[first->second].name),
                                "give each image an id of its own"});
    }
    list_.entries.push_back(std::move(entry));
    annotations_.emplace_back();
  }

  void assign(Value annotation) {
    const std::string_view id = id_of(annotation["image_id"]);
    if (const auto image = images_.find(id); image != images_.end())
      return annotations_[image->second].push_back(annotation);
    strays_.problems.push_back(
        problem(annotation, list_.path,
                fmt::format("belongs to image \"{}\", which is not among \"images\"", excerpt(id)),
                "add the image, or remove the annotation"));
  }

  static Problem problem(Value annotation, std::string where, std::string_view cause, std::string fix) {
    return {std::move(where), fmt::format("annotation {} {}", excerpt(annotation["id"].word()), cause),
            std::move(fix)};
  }

  void add_object(Value annotation, ListEntry& entry, std::vector<double>& n) const {
    n.clear();
    LabelledBox object;
    const bool is_readable = append_numbers(annotation["bbox"], n);
    if (is_readable && n.size() == 4) {
      object.box = {n[0], n[1], n[2], n[3]};
    } else if (n.empty() && !annotation["segmentation"]["counts"] &&
               append_numbers(annotation["segmentation"], n) && n.size() >= 6) {
      object.box = box_around(n);
    } else {
      const char* cause =
          is_readable && n.size() == 2 ? "has a point in place of a box" : "has no \"bbox\" of four numbers";
      return entry.problems.push_back(
          problem(annotation, entry.origin, cause, "a bbox is [x, y, width, height]"));
    }
    const std::string_view category = id_of(annotation["category_id"]);
    const auto label = labels_.find(category);
    if (label == labels_.end() && !labels_.empty()) {
      return entry.problems.push_back(problem(
          annotation, entry.origin,
          fmt::format("has the category \"{}\", which is not among \"categories\"", excerpt(category)),
          "add the category, or correct the category_id"));
    }
    object.label = label == labels_.end() ? category : std::string_view(label->second);
    object.ignore = is_yes(annotation["iscrowd"].word()) || is_yes(annotation["ignore"].word()) ||
                    is_yes(annotation["attributes"]["difficult"].word());
    if (const Value score = annotation["score"]) object.score = parse_decimal(score.word());
    entry.objects.push_back(std::move(object));
  }

  ListFile list_;
  ListEntry strays_;
  std::unordered_map<std::string_view, std::string> labels_;
  std::unordered_map<std::string_view, size_t> images_;
  std::vector<std::vector<Value>> annotations_;  ///< Of each image.
};

void add_labelme_shape(Value shape, ListEntry& entry) {
  const std::string type = text_of(shape["shape_type"]);
  std::vector<double> n;
  if (!append_numbers(shape["points"], n) || n.empty() || n.size() % 2 != 0) {
    return entry.problems.push_back(
        {entry.origin, "a shape's \"points\" are not pairs of numbers", "draw it again"});
  }
  if (n.size() == 2 || is_one_of(type, {"point", "points", "line", "linestrip"})) {
    ++entry.points;
    return;
  }
  const double diameter = 2 * std::hypot(n[2] - n[0], n[3] - n[1]);
  const Value flags = shape["flags"];
  entry.objects.push_back({type == "circle" ? from_centre(n[0], n[1], diameter, diameter) : box_around(n),
                           text_of(shape["label"]),
                           is_yes(shape["difficult"].word()) || is_yes(flags["difficult"].word()) ||
                               is_yes(flags["ignore"].word()) || is_yes(flags["iscrowd"].word()),
                           parse_decimal(shape["score"].word())});
}

std::string via_label(Value attributes) {
  for (const char* key : {"label", "class", "name", "type"}) {
    if (attributes[key]) return text_of(attributes[key]);
  }
  return attributes.size() > 0 ? text_of(attributes.nth(0)) : "";
}

}  // namespace

ListFile parse_coco(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  if (!json.root()["images"] || !json.root()["annotations"]) {
    throw Error(path, R"(looks like COCO, but lacks "images" or "annotations")",
                "give the file that has both, such as instances_train.json");
  }
  return CocoReader(path, json.root()).read();
}

ListFile parse_labelme(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  const Value root = json.root();
  if (!root["shapes"])
    throw Error(path, "is not a LabelMe file: it has no \"shapes\"", "move it out of the folder");
  ListEntry entry{.name = text_of(root["imagePath"]), .origin = path, .form = BoxForm::corners};
  entry.stated = stated_size(root["imageWidth"].word(), root["imageHeight"].word());
  for (const Value shape : root["shapes"]) add_labelme_shape(shape, entry);
  return {path, {std::move(entry)}};
}

void add_via_region(Value shape, Value attributes, ListEntry& entry) {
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
  } else if (std::vector<double> ys; append_numbers(shape["all_points_x"], n) &&
                                     append_numbers(shape["all_points_y"], ys) && n.size() > 2 &&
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
  const Value project = json.root()["_via_img_metadata"];
  ListFile list{path};
  for (const Value image : project ? project : json.root()) {
    ListEntry& entry = list.entries.emplace_back(named_entry(path, text_of(image["filename"])));
    for (const Value region : image["regions"])
      add_via_region(region["shape_attributes"], region["region_attributes"], entry);
  }
  return list;
}

ListFile parse_create_ml(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native());
  ListFile list{path};
  for (const Value image : json.root()) {
    const Value name = image["image"] ? image["image"] : image["imagefilename"];
    ListEntry& entry = list.entries.emplace_back(named_entry(path, text_of(name)));
    for (const Value object : image["annotations"] ? image["annotations"] : image["annotation"]) {
      const std::vector<double> n = numbers_at(object["coordinates"], {"x", "y", "width", "height"}, entry);
      if (!n.empty())
        entry.objects.push_back({from_centre(n[0], n[1], n[2], n[3]), text_of(object["label"])});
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
      const JsonText json(line, "");
      const Value root = json.root();
      entry.name = text_of(root["image"]);
      if (entry.name.empty() || !root["detections"]) throw Error("", R"(lacks "image" or "detections")", "");
      entry.stated = stated_size(root["width"].word(), root["height"].word());
      for (const Value found : root["detections"]) {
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
