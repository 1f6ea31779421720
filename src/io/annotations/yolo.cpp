#include <fmt/core.h>

#include <cmath>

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

/// Takes a YAML scalar, quoted or plain, that ends at one of `stops`.
std::string take_scalar(std::string_view& text, std::string_view stops) {
  text = trim(text);
  const char quote = text.starts_with('"') || text.starts_with('\'') ? text[0] : 0;
  std::string scalar;
  size_t i = quote ? 1 : 0;
  for (; i < text.size(); ++i) {
    if (!quote &&
        (mentions(stops, text.substr(i, 1)) || (text[i] == '#' && (i == 0 || is_space(text[i - 1])))))
      break;
    if (quote == '"' && text[i] == '\\' && i + 1 < text.size()) {
      scalar += text[i++];
    } else if (quote && text[i] == quote && (quote == '"' || !text.substr(++i).starts_with('\''))) {
      i += quote == '"';
      break;
    }
    scalar += text[i];
  }
  text.remove_prefix(i);
  if (quote == '"') return text_of(JsonText("[\"" + scalar + "\"]", "").root().nth(0));
  return std::string(trim(scalar));
}

/// The forms [a, b], {0: a, 1: b}, "- a" and "0: a".
std::vector<std::string> yaml_names(std::string_view text) {
  std::vector<std::string> names;
  bool in_brackets = false;
  while (!(text = trim(text)).empty() && text[0] != ']' && text[0] != '}') {
    if (text[0] == '#') {
      text = {std::ranges::find_if(text, is_line_end), text.end()};
    } else if (text[0] == ',' || (!in_brackets && names.empty() && (text[0] == '[' || text[0] == '{'))) {
      in_brackets = true;
      text.remove_prefix(1);
    } else {
      size_t id = names.size();
      const size_t key = text.find_first_not_of("0123456789'\" ");
      if (key > 0 && key < 9 && text[key] == ':') {
        id = std::strtoul(std::string(text.substr(!is_digit(text[0]), key)).c_str(), nullptr, 10);
        text.remove_prefix(key + 1);
      } else if (text.starts_with("- ")) {
        text.remove_prefix(1);
      }
      if (id >= kMostClasses) throw Error("", "has more than 100,000 classes", "number the classes from 0");
      names.resize(std::max(names.size(), id + 1));
      names[id] = take_scalar(text, in_brackets ? ",]}\r\n" : "\r\n");
    }
  }
  return names;
}

}  // namespace

std::string_view yaml_entry(std::string_view text, std::string_view key) {
  const char* start = nullptr;
  for (const std::string_view line : split_lines(text)) {
    const bool is_key = !line.empty() && !is_space(line[0]) && !mentions("-#[]{}'\"", line.substr(0, 1)) &&
                        mentions(line, ":");
    if (start && is_key) return trim({start, line.data()});
    if (is_key && trim(line.substr(0, line.find(':'))) == key) start = line.data() + line.find(':') + 1;
  }
  return start ? trim({start, text.data() + text.size()}) : "";
}

YoloClasses parse_yolo_classes(const fs::path& path, std::string_view text) {
  YoloClasses classes{.file = path};
  if (is_one_of(lower_case(path.extension().native()), {".yaml", ".yml"})) {
    classes.names = yaml_names(yaml_entry(text, "names"));
    classes.has_keypoints = !yaml_entry(text, "kpt_shape").empty();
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
