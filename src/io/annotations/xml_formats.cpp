#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <pugixml.hpp>

#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"
#include "io/lists/image_finder.h"
#include "io/lists/list_text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using Node = pugi::xml_node;
using FourNames = std::array<const char*, 4>;

struct DepthLimit : pugi::xml_tree_walker {
  bool for_each(Node& /*node*/) override { return depth() < 64; }
};

class XmlFile {
 public:
  XmlFile(const fs::path& path, std::string_view text) : path_(path), lines_(text) {
    // dlib declares Latin-1 and writes the names' own bytes, so the declaration is not heeded.
    const pugi::xml_parse_result result = document_.load_buffer(
        text.data(), text.size(), pugi::parse_escapes | pugi::parse_cdata | pugi::parse_embed_pcdata,
        pugi::encoding_utf8);
    if (!result) {
      const bool at_end =
          static_cast<size_t>(result.offset) + 2 >= trim(text).size() || !trim(text).ends_with('>');
      throw Error(place(path, lines_.line_at(result.offset)),
                  at_end ? "the file is cut off"
                         : fmt::format("is not well-formed XML: {}", lower_case(result.description())),
                  "restore the file from its source, or undo the edit at that line");
    }
    if (DepthLimit limit; !document_.traverse(limit)) {
      throw Error(path, "it is nested more than 64 levels deep", "check that it is an annotation file");
    }
  }

  Node root() const { return document_.document_element(); }
  /// Nodes must be asked for in the file's order.
  int line(Node node) { return lines_.line_at(std::max<ptrdiff_t>(node.offset_debug(), 0)); }
  std::string where(Node node) { return place(path_, line(node)); }

  /// Four attributes or children of `node`, or else nothing and a problem in `entry`.
  std::optional<std::array<double, 4>> numbers(Node node, const FourNames& names, ListEntry& entry) {
    std::array<double, 4> found{};
    for (size_t i = 0; i < names.size(); ++i) {
      const pugi::xml_attribute attribute = node.attribute(names[i]);
      const std::string_view word = trim(attribute ? attribute.value() : node.child_value(names[i]));
      const auto number = parse_point_or_comma(word);
      if (!number) {
        entry.problems.push_back(number_problem(where(node), word));
        entry.problems.back().cause += fmt::format(" ({})", names[i]);
        return std::nullopt;
      }
      found[i] = *number;
    }
    return found;
  }

  void add(Node node, LabelledBox object, ListEntry& entry) {
    entry.objects.push_back(std::move(object));
    entry.lines.push_back(line(node));
  }

  ListEntry image_entry(Node image, const char* name_attribute, BoxForm form) {
    ListEntry entry{.name = image.attribute(name_attribute).value(), .origin = where(image), .form = form};
    entry.stated = stated_size(image.attribute("width").value(), image.attribute("height").value());
    const auto shapes = std::distance(image.begin(), image.end());
    entry.objects.reserve(shapes);
    entry.lines.reserve(shapes);
    if (entry.name.empty()) {
      entry.problems.push_back(
          {entry.origin, "an image has no name", fmt::format("give it {}=\"...\"", name_attribute)});
    }
    return entry;
  }

 private:
  const fs::path& path_;
  LineCounter lines_;
  pugi::xml_document document_;
};

std::optional<Box> voc_box(XmlFile& xml, Node object, ListEntry& entry) {
  if (const Node corners = object.child("bndbox")) {
    const auto n = xml.numbers(corners, {"xmin", "ymin", "xmax", "ymax"}, entry);
    return n ? std::optional(std::apply(from_corners, *n)) : std::nullopt;
  }
  // The LabelMe web tool's files have the same frame.
  std::vector<double> points;
  for (const Node point : object.child("polygon").children("pt")) {
    const auto n = xml.numbers(point, {"x", "y", "x", "y"}, entry);
    if (!n) return std::nullopt;
    points.insert(points.end(), n->begin(), n->begin() + 2);
  }
  if (points.size() > 2) return box_around(points);
  entry.problems.push_back(
      {xml.where(object),
       object.child("point") ? "has a point in place of a box" : "an object has no <bndbox>",
       "give it a <bndbox> with xmin, ymin, xmax and ymax"});
  return std::nullopt;
}

/// The upright box around a rectangle, or an ellipse, that is turned about its centre.
Box around_turned(const Box& box, double degrees, bool is_ellipse) {
  if (degrees == 0 || box.empty()) return box;
  const double c = std::abs(std::cos(degrees * std::numbers::pi / 180));
  const double s = std::abs(std::sin(degrees * std::numbers::pi / 180));
  const auto extent = [&](double a, double b) { return is_ellipse ? std::hypot(a, b) : a + b; };
  return from_centre(box.x + box.width / 2, box.y + box.height / 2, extent(box.width * c, box.height * s),
                     extent(box.width * s, box.height * c));
}

std::optional<Box> cvat_polygon(XmlFile& xml, Node shape, ListEntry& entry) {
  std::string text = shape.attribute("points").value();
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::vector<double> points;
  std::string_view rest = text;
  while (const auto number = parse_decimal(take_word(rest))) points.push_back(*number);
  if (rest.empty() && points.size() >= 6 && points.size() % 2 == 0) return box_around(points);
  entry.problems.push_back(
      {xml.where(shape), "a polygon's points are not three or more pairs of numbers", "draw it again"});
  return std::nullopt;
}

std::optional<Box> cvat_box(XmlFile& xml, Node shape, ListEntry& entry) {
  const std::string_view type = shape.name();
  const double degrees = parse_point_or_comma(shape.attribute("rotation").value()).value_or(0);
  if (type == "polygon") return cvat_polygon(xml, shape, entry);
  if (type == "box") {
    if (const auto n = xml.numbers(shape, {"xtl", "ytl", "xbr", "ybr"}, entry))
      return around_turned(std::apply(from_corners, *n), degrees, false);
  } else if (type == "ellipse") {
    if (const auto n = xml.numbers(shape, {"cx", "cy", "rx", "ry"}, entry))
      return around_turned(from_centre((*n)[0], (*n)[1], 2 * (*n)[2], 2 * (*n)[3]), degrees, true);
  } else if (type == "mask") {
    if (const auto n = xml.numbers(shape, {"left", "top", "width", "height"}, entry))
      return Box{(*n)[0], (*n)[1], (*n)[2], (*n)[3]};
  } else if (type != "tag") {
    ++entry.points;
  }
  return std::nullopt;
}

bool cvat_ignores(Node shape) {
  for (const Node attribute : shape.children("attribute")) {
    const std::string name = lower_case(attribute.attribute("name").value());
    if (is_one_of(name, {"difficult", "ignore", "iscrowd", "is_crowd"}) && is_yes(attribute.child_value()))
      return true;
  }
  return false;
}

}  // namespace

ListFile parse_voc(const fs::path& path, std::string_view text) {
  XmlFile xml(path, text);
  const Node root = xml.root();
  if (std::string_view(root.name()) != "annotation") {
    throw Error(path, "is not a Pascal VOC file: it does not start with <annotation>",
                "move it out of the folder");
  }
  ListFile list{path};
  ListEntry& entry = list.entries.emplace_back(ListEntry{.origin = path, .form = BoxForm::corners});
  const std::string_view link = trim(root.child_value("path"));
  const std::string_view name = trim(root.child_value("filename"));
  const bool link_leads_there =
      name.empty() || (link.ends_with(name) && (!is_absolute_anywhere(link) || link[0] == '/'));
  entry.name = link_leads_there ? link : name;
  entry.stated =
      stated_size(root.child("size").child_value("width"), root.child("size").child_value("height"));
  for (const Node object : root.children("object")) {
    if (is_yes(object.child_value("deleted"))) continue;
    const auto box = voc_box(xml, object, entry);
    if (!box) continue;
    xml.add(object,
            {*box, object.child_value("name"), is_yes(object.child_value("difficult")),
             parse_point_or_comma(trim(object.child_value("score")))},
            entry);
  }
  return list;
}

ListFile parse_cvat(const fs::path& path, std::string_view text) {
  XmlFile xml(path, text);
  if (const Node track = xml.root().child("track")) {
    throw Error(xml.where(track), "holds tracks through a video, not boxes in images",
                "export the task as \"CVAT for images\", with its images");
  }
  ListFile list{path};
  for (const Node image : xml.root().children("image")) {
    ListEntry& entry = list.entries.emplace_back(xml.image_entry(image, "name", BoxForm::corners));
    entry.subset = image.attribute("subset").value();
    for (const Node shape : image.children()) {
      if (shape.type() != pugi::node_element) continue;
      if (const auto box = cvat_box(xml, shape, entry))
        xml.add(shape, {*box, shape.attribute("label").value(), cvat_ignores(shape)}, entry);
    }
  }
  return list;
}

ListFile parse_dlib(const fs::path& path, std::string_view text) {
  XmlFile xml(path, text);
  ListFile list{path};
  for (const Node image : xml.root().child("images").children("image")) {
    ListEntry& entry = list.entries.emplace_back(xml.image_entry(image, "file", BoxForm::sizes));
    for (const Node box : image.children("box")) {
      const auto n = xml.numbers(box, {"left", "top", "width", "height"}, entry);
      if (!n) continue;
      const bool ignore =
          is_yes(box.attribute("ignore").value()) || is_yes(box.attribute("difficult").value());
      xml.add(box, {{(*n)[0], (*n)[1], (*n)[2], (*n)[3]}, box.child_value("label"), ignore}, entry);
    }
  }
  return list;
}

}  // namespace haarrier
