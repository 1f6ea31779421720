#include "report/detections.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/annotations/writers.h"
#include "report/facts.h"

namespace haarrier {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const DetectionStyle& style, const Detection& d) {
  Json fields = {{"x", d.box.x},           {"y", d.box.y},     {"width", d.box.width},
                 {"height", d.box.height}, {"score", d.score}, {"neighbors", d.neighbors}};
  if (style.with_angle) fields["angle"] = d.angle;
  return fields;
}

std::string json_line(const DetectionStyle& style, const Picture& picture,
                      std::span<const DetectedObject> objects) {
  Json line = {{"image", picture.name}};
  if (picture.frame) line.update({{"frame", *picture.frame}, {"time", picture.time}});
  line.update(
      {{"width", picture.size.width}, {"height", picture.size.height}, {"detections", Json::array()}});
  for (const DetectedObject& object : objects) {
    Json& fields = line["detections"].emplace_back(json_of(style, object));
    if (object.id > 0) fields["id"] = object.id;
    if (!style.part_names.empty()) fields["children"] = Json::array();
    for (const Part& part : object.children)
      fields["children"].emplace_back(json_of(style, part))["model"] = style.part_names[part.model];
  }
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string text_lines(const DetectionStyle& style, const Picture& picture,
                       std::span<const DetectedObject> objects) {
  const auto describe = [&](const Detection& d) {
    return fmt::format("x {}  y {}  size {}x{}  score {:.2f}  neighbors {}{}\n", d.box.x, d.box.y,
                       d.box.width, d.box.height, d.score, d.neighbors,
                       style.with_angle ? fmt::format("  angle {}", std::lrint(d.angle)) : "");
  };
  std::string text = printable(picture.name);
  if (picture.frame) text += fmt::format(", frame {} at {:.3f} s", *picture.frame, picture.time);
  text += fmt::format(": {} found\n", objects.size());
  for (const DetectedObject& object : objects) {
    text += (object.id > 0 ? fmt::format("  id {}  ", object.id) : "  ") + describe(object);
    for (const Part& part : object.children)
      text += fmt::format("    {}  {}", style.part_names[part.model], describe(part));
  }
  return text;
}

std::string csv_rows(const DetectionStyle& style, const Picture& picture,
                     std::span<const DetectedObject> objects) {
  std::string text;
  for (size_t i = 0; i < objects.size(); ++i) {
    const auto add_row = [&](const Detection& d, const std::string& part) {
      text += fmt::format("{},{},{},{},{},{:.6f},{}", csv_name(picture.name), d.box.x, d.box.y, d.box.width,
                          d.box.height, d.score, d.neighbors);
      if (style.with_angle) text += fmt::format(",{}", d.angle);
      if (style.with_frames)
        text += picture.frame ? fmt::format(",{},{:.6f}", *picture.frame, picture.time) : ",,";
      if (style.with_ids) text += objects[i].id > 0 ? fmt::format(",{}", objects[i].id) : ",";
      if (!style.part_names.empty()) text += fmt::format(",{},{}", i + 1, csv_name(part));
      text += '\n';
    };
    add_row(objects[i], "");
    for (const Part& part : objects[i].children) add_row(part, style.part_names[part.model]);
  }
  return text;
}

std::string info_line(const Picture& picture, std::span<const DetectedObject> objects) {
  const std::string name = picture.frame ? fmt::format("{}#{}", picture.name, *picture.frame) : picture.name;
  std::string text = fmt::format("{} {}", info_name(name), objects.size());
  for (const DetectedObject& d : objects)
    text += fmt::format(" {} {} {} {}", d.box.x, d.box.y, d.box.width, d.box.height);
  return text + '\n';
}

}  // namespace

std::string format_header(const DetectionStyle& style) {
  if (style.format != DetectionFormat::csv) return "";
  return fmt::format("image,x,y,width,height,score,neighbors{}{}{}{}\n", style.with_angle ? ",angle" : "",
                     style.with_frames ? ",frame,time" : "", style.with_ids ? ",id" : "",
                     style.part_names.empty() ? "" : ",object,part");
}

std::string format_detections(const DetectionStyle& style, const Picture& picture,
                              std::span<const DetectedObject> objects) {
  switch (style.format) {
    case DetectionFormat::text:
      return text_lines(style, picture, objects);
    case DetectionFormat::csv:
      return csv_rows(style, picture, objects);
    case DetectionFormat::info:
      return info_line(picture, objects);
    case DetectionFormat::jsonl:
      break;
  }
  return json_line(style, picture, objects);
}

}  // namespace haarrier
