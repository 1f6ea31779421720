#include "io/annotations/writers.h"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "io/annotations/json.h"
#include "io/annotations/table.h"
#include "io/paths.h"
#include "io/text.h"

namespace haarrier {
namespace {

template <typename Test>
bool any_object(std::span<const LabelledImage> images, const Test& test) {
  return std::ranges::any_of(
      images, [&](const LabelledImage& image) { return std::ranges::any_of(image.objects, test); });
}

// "./" keeps a name's meaning, and stops it from being taken for a comment, a formula or other syntax.
std::string anchored(const std::string& name) {
  return name.find_first_of("#=+-@'\"<{[% \t\r") == 0 ? "./" + name : name;
}

}  // namespace

std::string csv_name(const std::string& name) { return text_cell(anchored(name)); }

std::string info_name(const std::string& name) {
  if (std::ranges::none_of(name, is_space)) return anchored(name);
  for (const char quote : {'"', '\''}) {
    const auto would_close = [&](char c, char next) { return c == quote && is_space(next); };
    if (std::ranges::adjacent_find(name, would_close) == name.end() &&
        std::ranges::none_of(name, is_line_end))
      return fmt::format("{0}{1}{0}", quote, name);
  }
  throw Error(name, "an info file cannot hold a name with a line break, or with both kinds of quotes",
              "rename the image, or choose another format");
}

LabelNames::LabelNames(std::span<const LabelledImage> images)
    : has_labels_(any_object(images, [](const LabelledBox& object) { return !object.label.empty(); })) {
  std::set<std::string_view> names;
  for (const LabelledImage& image : images) {
    for (const LabelledBox& object : image.objects) names.insert(spell(object));
  }
  names_.assign(names.begin(), names.end());
}

size_t LabelNames::number(const LabelledBox& object) const {
  return std::lower_bound(names_.begin(), names_.end(), spell(object)) - names_.begin();
}

std::string_view LabelNames::spell(const LabelledBox& object) const {
  if (!object.label.empty()) return object.label;
  return object.ignore && has_labels_ ? "ignore" : "object";
}

std::string info_text(std::span<const LabelledImage> images, std::span<const std::string> names) {
  std::string text;
  for (size_t i = 0; i < images.size(); ++i) {
    const std::vector<LabelledBox>& objects = images[i].objects;
    text +=
        fmt::format("{} {}", info_name(names[i]), std::ranges::count(objects, false, &LabelledBox::ignore));
    for (const LabelledBox& object : objects) {
      if (object.ignore) continue;
      const Rect edges = to_rect({object.box.x, object.box.y, object.box.right(), object.box.bottom()});
      text += fmt::format(" {} {} {} {}", edges.x, edges.y, std::max(edges.width - edges.x, 1),
                          std::max(edges.height - edges.y, 1));
    }
    text += '\n';
  }
  return text;
}

std::string csv_text(std::span<const LabelledImage> images, std::span<const std::string> names) {
  const bool has_ignore = any_object(images, [](const LabelledBox& object) { return object.ignore; });
  const bool has_score =
      any_object(images, [](const LabelledBox& object) { return object.score.has_value(); });
  std::string text = fmt::format("filename,width,height,class,xmin,ymin,xmax,ymax{}{}\n",
                                 has_ignore ? ",ignore" : "", has_score ? ",score" : "");
  const auto out = std::back_inserter(text);
  for (size_t i = 0; i < images.size(); ++i) {
    const std::string start =
        fmt::format("{},{},{}", csv_name(names[i]), images[i].size.width, images[i].size.height);
    if (images[i].objects.empty()) text += start + std::string(5 + has_ignore + has_score, ',') + '\n';
    for (const auto& [box, label, ignore, score] : images[i].objects) {
      fmt::format_to(out, "{},{},{:.12g},{:.12g},{:.12g},{:.12g}", start, text_cell(label), box.x, box.y,
                     box.right(), box.bottom());
      if (has_ignore) text += ignore ? ",1" : ",0";
      if (has_score) text += score ? fmt::format(",{}", *score) : ",";
      text += '\n';
    }
  }
  return text;
}

std::string coco_text(std::span<const LabelledImage> images, std::span<const std::string> names) {
  const LabelNames labels(images);
  std::string text =
      fmt::format(R"({{"info": {{"description": "{}"}}, "licenses": [], "categories": [)", kOwnCocoMark);
  const auto out = std::back_inserter(text);
  const auto start_record = [&](size_t id) {
    fmt::format_to(out, "{}\n{{\"id\": {}, ", id > 1 ? "," : "", id);
  };
  for (size_t i = 0; i < labels.all().size(); ++i) {
    start_record(i + 1);
    fmt::format_to(out, R"("name": {}}})", json_string(labels.all()[i]));
  }
  text += "\n], \"images\": [";
  for (size_t i = 0; i < images.size(); ++i) {
    start_record(i + 1);
    fmt::format_to(out, R"("file_name": {}, "width": {}, "height": {}}})", json_string(names[i]),
                   images[i].size.width, images[i].size.height);
  }
  text += "\n], \"annotations\": [";
  for (size_t i = 0, id = 1; i < images.size(); ++i) {
    for (const LabelledBox& object : images[i].objects) {
      const Box& box = object.box;
      start_record(id++);
      fmt::format_to(
          out, R"("image_id": {}, "category_id": {}, "bbox": [{}, {}, {}, {}], "area": {}, "iscrowd": {:d})",
          i + 1, labels.number(object) + 1, box.x, box.y, box.width, box.height, box.area(), object.ignore);
      text += object.score ? fmt::format(R"(, "score": {}}})", *object.score) : "}";
    }
  }
  return text += "\n]}\n";
}

std::string voc_text(const LabelledImage& image, const std::string& name, const LabelNames& labels) {
  const auto put = [](pugi::xml_node parent, const char* key, const std::string& value) {
    parent.append_child(key).text() = value.c_str();
  };
  const auto number = [](double value) { return fmt::format("{:.12g}", value); };
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("annotation");
  put(root, "filename", std::string(file_name_of(name)));
  put(root, "path", mentions(name, "/") ? name : "./" + name);
  const pugi::xml_node size = root.append_child("size");
  put(size, "width", number(image.size.width));
  put(size, "height", number(image.size.height));
  put(size, "depth", "3");
  for (const LabelledBox& object : image.objects) {
    pugi::xml_node node = root.append_child("object");
    put(node, "name", labels.name(object));
    put(node, "pose", "Unspecified");
    put(node, "truncated", "0");
    put(node, "difficult", object.ignore ? "1" : "0");
    if (object.score) put(node, "score", fmt::to_string(*object.score));
    const pugi::xml_node corners = node.append_child("bndbox");
    put(corners, "xmin", number(object.box.x));
    put(corners, "ymin", number(object.box.y));
    put(corners, "xmax", number(object.box.right()));
    put(corners, "ymax", number(object.box.bottom()));
  }
  std::ostringstream text;
  document.save(text, "\t", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

std::string yolo_text(const LabelledImage& image, const LabelNames& labels) {
  std::string text;
  for (const LabelledBox& object : image.objects) {
    if (object.ignore) continue;
    const Box& box = object.box;
    text +=
        fmt::format("{} {:.8f} {:.8f} {:.8f} {:.8f}\n", labels.number(object),
                    (box.x + box.width / 2) / image.size.width, (box.y + box.height / 2) / image.size.height,
                    box.width / image.size.width, box.height / image.size.height);
  }
  return text;
}

std::string yolo_yaml_text(const LabelNames& labels) {
  std::string text = "train: images\nval: images\nnames:\n";
  for (size_t i = 0; i < labels.all().size(); ++i)
    text += fmt::format("  {}: {}\n", i, json_string(labels.all()[i]));
  return text;
}

}  // namespace haarrier
