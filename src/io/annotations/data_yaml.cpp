#include "io/annotations/data_yaml.h"

#include <algorithm>

#include "io/annotations/json.h"
#include "io/file.h"
#include "io/lists/list_text.h"
#include "io/paths.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostItems = 100'000;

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
  if (quote == '"') return JsonText('"' + scalar + '"').root().text();
  return std::string(trim(scalar));
}

/// The forms a, [a, b], {0: a, 1: b}, "- a" and "0: a".
std::vector<std::string> read_items(std::string_view text) {
  std::vector<std::string> items;
  bool in_brackets = false;
  while (!(text = trim(text)).empty() && text[0] != ']' && text[0] != '}') {
    if (text[0] == '#') {
      text = {std::ranges::find_if(text, is_line_end), text.end()};
    } else if (text[0] == ',' || (!in_brackets && items.empty() && (text[0] == '[' || text[0] == '{'))) {
      in_brackets = true;
      text.remove_prefix(1);
    } else {
      size_t id = items.size();
      const size_t key = text.find_first_not_of("0123456789'\" ");
      if (key > 0 && key < 9 && text[key] == ':') {
        id = std::strtoul(std::string(text.substr(!is_digit(text[0]), key)).c_str(), nullptr, 10);
        text.remove_prefix(key + 1);
      } else if (text.starts_with("- ")) {
        text.remove_prefix(1);
      }
      if (id >= kMostItems) throw Error("", "has more than 100,000 classes", "number the classes from 0");
      items.resize(std::max(items.size(), id + 1));
      items[id] = take_scalar(text, in_brackets ? ",]}\r\n" : "\r\n");
    }
  }
  return items;
}

std::string_view find_entry(std::string_view text, std::string_view key) {
  const char* start = nullptr;
  for (const std::string_view line : split_lines(text)) {
    const bool is_key = !line.empty() && !is_space(line[0]) && !mentions("-#[]{}'\"", line.substr(0, 1)) &&
                        mentions(line, ":");
    if (start && is_key) return trim({start, line.data()});
    if (is_key && trim(line.substr(0, line.find(':'))) == key) start = line.data() + line.find(':') + 1;
  }
  return start ? trim({start, text.data() + text.size()}) : "";
}

}  // namespace

bool has_yaml_extension(std::string_view path) { return is_one_of(extension_of(path), {".yaml", ".yml"}); }

std::vector<std::string> yaml_list(std::string_view text, std::string_view key) {
  return read_items(find_entry(text, key));
}

bool is_data_yaml(const std::string& path) {
  return has_yaml_extension(path) &&
         !find_entry(read_list_text(path, "YAML", /*may_be_empty=*/true), "names").empty();
}

std::string root_of_data_yaml(const std::string& path) {
  const std::string text = read_list_text(path, "YAML");
  const fs::path folder = folder_of(path);
  for (const std::string& root : yaml_list(text, "path")) {
    if (is_folder(folder / root / "images") || is_folder(folder / root / "train"))
      return (folder / root).lexically_normal();
  }
  // Roboflow writes "../train/images" and means "train/images".
  if (is_folder(folder / "images") || is_folder(folder / "train")) return folder;
  for (const std::string& images : yaml_list(text, "train")) {
    const fs::path root = (folder / images / "../..").lexically_normal();
    if (is_folder(folder / images) && (is_folder(root / "labels") || is_folder(root / "train/labels")))
      return root;
  }
  return folder;
}

}  // namespace haarrier
