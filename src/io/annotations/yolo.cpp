#include <fmt/format.h>

#include <cmath>

#include "io/annotations/data_yaml.h"
#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"
#include "io/lists/list_text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLineForm =
    "a line is \"class x_centre y_centre width height\", as fractions of the image's size";
constexpr size_t kMostClasses = 100'000;

/// Returns the first word that is no number, if any.
std::string_view read_numbers(std::string_view line, std::vector<double>& numbers) {
  numbers.clear();
  for (std::string_view word; !(word = take_word(line)).empty() && word[0] != '#';) {
    const auto number = parse_point_or_comma(word);
    if (!number) return word;
    numbers.push_back(*number);
  }
  return {};
}

/// The cause, if the line's numbers are no object.
std::string add_object(std::span<const double> n, const YoloClasses& classes, ListEntry& entry) {
  if (n.size() == 3) return "has a point in place of a box";
  if (n.size() < 5) return fmt::format("has {}, and a box needs five", counted(n.size(), "number"));
  if (n[0] < 0 || n[0] >= kMostClasses || n[0] != std::floor(n[0]))
    return fmt::format("{} is no class number", n[0]);
  const auto id = static_cast<size_t>(n[0]);
  if (!classes.names.empty() && id >= classes.names.size()) {
    return fmt::format("has class {}, but {} names only 0 to {}", id, classes.file.native(),
                       classes.names.size() - 1);
  }
  const bool is_polygon = n.size() > 6 && n.size() % 2 == 1 && !classes.has_keypoints;
  const Box box = is_polygon ? box_around(n.subspan(1)) : from_centre(n[1], n[2], n[3], n[4]);
  if (std::max({box.x, box.y, box.width, box.height}) > 2)
    return "has pixels where fractions from 0 to 1 belong";
  const bool has_name = id < classes.names.size() && !classes.names[id].empty();
  entry.objects.push_back({box, has_name ? classes.names[id] : std::to_string(id)});
  if (n.size() == 6) entry.objects.back().score = n[5];
  return "";
}

}  // namespace

YoloClasses parse_yolo_classes(const fs::path& path, std::string_view text) {
  YoloClasses classes{.file = path};
  if (has_yaml_extension(path.native())) {
    classes.names = yaml_list(text, "names");
    classes.has_keypoints = !yaml_list(text, "kpt_shape").empty();
    return classes;
  }
  for (const std::string_view line : split_lines(text)) {
    if (!trim(line).empty()) classes.names.emplace_back(trim(line));
  }
  return classes;
}

ListFile parse_yolo(const fs::path& path, std::string_view text, const YoloClasses& classes) {
  ListFile list{path};
  ListEntry& entry = list.entries.emplace_back(ListEntry{.origin = path, .form = BoxForm::fractions});
  const bool may_have_title = is_yolo(text);
  std::vector<double> numbers;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view stray = read_numbers(line, numbers);
    const bool is_title = may_have_title && entry.objects.empty() && std::ranges::count(line, '.') < 2;
    if (numbers.empty() && (stray.empty() || is_title)) continue;
    std::string cause = stray.empty() ? add_object(numbers, classes, entry) : number_problem("", stray).cause;
    if (cause.empty()) {
      entry.lines.push_back(number);
    } else {
      entry.problems.push_back({place(path, number), std::move(cause), kLineForm});
    }
  }
  return list;
}

bool is_yolo(std::string_view text) {
  std::vector<double> numbers;
  int titles = 0;
  for (const std::string_view line : split_lines(text)) {
    const bool is_text = !read_numbers(line, numbers).empty();
    if (!is_text && !numbers.empty()) return numbers.size() >= 5 && numbers[0] == std::floor(numbers[0]);
    if (is_text && ++titles > 3) break;
  }
  return false;
}

}  // namespace haarrier
