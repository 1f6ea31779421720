#include "io/annotations/table.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "io/text.h"

namespace haarrier {
namespace {

bool is_guarded_or_formula(std::string_view text) {
  const size_t start = text.find_first_not_of('\'');
  return start != std::string_view::npos && mentions("=+-@\t\r", text.substr(start, 1));
}

}  // namespace

Table::Table(std::string_view text, char delimiter, size_t most_rows) {
  std::vector<size_t> ends;
  if (most_rows == SIZE_MAX) {
    const size_t lines = std::ranges::count(text, '\n') + 1;
    rows_.reserve(std::min(lines, text.size() / 8));
    cells_.reserve(std::min(std::ranges::count(text, delimiter) + lines, text.size() / 2));
  }
  for (int line = 1; !text.empty() && rows_.size() < most_rows; ++line) {
    const size_t first = cells_.size();
    const char* start = text.data();
    const bool is_comment = text[0] == '#';
    cells_.push_back(take_cell(text, delimiter));
    while (text.starts_with(delimiter)) {
      text.remove_prefix(1);
      cells_.push_back(take_cell(text, delimiter));
    }
    while (cells_.size() > first && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() > first) {
      rows_.push_back({{}, line, is_comment});
      ends.push_back(cells_.size());
    }
    line += std::count(start, text.data(), '\n');
    text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  }
  for (size_t i = 0, first = 0; i < rows_.size(); first = ends[i++])
    rows_[i].cells = {&cells_[first], ends[i] - first};
}

std::string_view Table::take_cell(std::string_view& text, char delimiter) {
  const auto ends_cell = [&](char c) { return c == delimiter || is_line_end(c); };
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with('"')) {
    size_t close = text.find('"', 1);
    while (close != std::string_view::npos && text.substr(close).starts_with("\"\""))
      close = text.find('"', close + 2);
    const size_t after = close == std::string_view::npos ? close : text.find_first_not_of(' ', close + 1);
    if (close != std::string_view::npos && (after == std::string_view::npos || ends_cell(text[after]))) {
      const std::string_view cell = text.substr(1, close - 1);
      text.remove_prefix(std::min(after, text.size()));
      if (!mentions(cell, "\"")) return trim(cell);
      std::string& plain = unquoted_.emplace_back();
      for (size_t i = 0; i < cell.size(); i += 1 + (cell[i] == '"')) plain += cell[i];
      return trim(plain);
    }
  }
  const std::string_view cell(text.begin(), std::ranges::find_if(text, ends_cell));
  text.remove_prefix(cell.size());
  return trim(cell);
}

std::string text_cell(std::string text) {
  if (is_guarded_or_formula(text)) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\r\n\t#") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

std::string_view cell_text(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && is_guarded_or_formula(cell));
}

}  // namespace haarrier
