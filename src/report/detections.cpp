#include "report/detections.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "haarrier/error.h"

namespace haarrier {
namespace {

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// A spreadsheet would run a cell that starts like a formula. As this one is a path, "./" disarms it and
// leaves its meaning.
std::string csv_path(std::string path) {
  if (path.find_first_of("=+-@\t\r") == 0) path.insert(0, "./");
  return path.find_first_of(",;\"\r\n\t") == std::string::npos ? path : in_quotes(path);
}

std::string info_path(std::string path) {
  if (path.find_first_of("\r\n") != std::string::npos) {
    throw Error(path, "an info file cannot hold a name with a line break",
                "rename the image, or use --format jsonl");
  }
  if (path.starts_with('#')) path.insert(0, "./");
  return path.find_first_of(" \t") == std::string::npos || path.find('"') != std::string::npos
             ? path
             : '"' + path + '"';
}

std::string json_line(const std::string& image, Size size, std::span<const Detection> detections,
                      bool with_angle) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Detection& d : detections) {
    list.push_back({{"x", d.box.x},
                    {"y", d.box.y},
                    {"width", d.box.width},
                    {"height", d.box.height},
                    {"score", d.score},
                    {"neighbors", d.neighbors}});
    if (with_angle) list.back()["angle"] = d.angle;
  }
  const Json line = {
      {"image", image}, {"width", size.width}, {"height", size.height}, {"detections", std::move(list)}};
  return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string format_header(DetectionStyle style) {
  if (style.format != DetectionFormat::csv) return "";
  return fmt::format("image,x,y,width,height,score,neighbors{}\n", style.with_angle ? ",angle" : "");
}

std::string format_detections(DetectionStyle style, const std::filesystem::path& image, Size size,
                              std::span<const Detection> detections) {
  std::string text;
  const auto out = std::back_inserter(text);
  switch (style.format) {
    case DetectionFormat::text:
      fmt::format_to(out, "{}: {} found\n", image.string(), detections.size());
      for (const Detection& d : detections) {
        fmt::format_to(out, "  x {}  y {}  size {}x{}  score {:.2f}  neighbors {}", d.box.x, d.box.y,
                       d.box.width, d.box.height, d.score, d.neighbors);
        text += style.with_angle ? fmt::format("  angle {}\n", std::lrint(d.angle)) : "\n";
      }
      return text;
    case DetectionFormat::csv:
      for (const Detection& d : detections) {
        fmt::format_to(out, "{},{},{},{},{},{:.6f},{}", csv_path(image), d.box.x, d.box.y, d.box.width,
                       d.box.height, d.score, d.neighbors);
        text += style.with_angle ? fmt::format(",{}\n", d.angle) : "\n";
      }
      return text;
    case DetectionFormat::info:
      fmt::format_to(out, "{} {}", info_path(image), detections.size());
      for (const Detection& d : detections)
        fmt::format_to(out, " {} {} {} {}", d.box.x, d.box.y, d.box.width, d.box.height);
      return text + '\n';
    case DetectionFormat::jsonl:
      break;
  }
  return json_line(image, size, detections, style.with_angle);
}

}  // namespace haarrier
