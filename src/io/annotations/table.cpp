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

bool RowReader::read(Row& row) {
  for (row.cells.clear(); row.cells.empty() && !text_.empty(); ++line_) {
    row.line = line_;
    row.is_comment = text_[0] == '#';
    for (bool has_more = true; has_more; text_.remove_prefix(has_more)) {
      const std::string_view cell = take_cell();
      row.cells.emplace_back(cell.data(), cell.size());
      has_more = text_.starts_with(delimiter_);
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : !text_.empty());
  }
  return !row.cells.empty();
}

inline std::string_view RowReader::take_cell() {
  while (text_.starts_with(' ')) text_.remove_prefix(1);
  if (text_.starts_with('"')) {
    if (const auto cell = take_quoted()) return trim(*cell);
  }
  const std::string_view cell(text_.begin(),
                              std::ranges::find_if(text_, [&](char c) { return ends_cell(c); }));
  text_.remove_prefix(cell.size());
  return trim(cell);
}

// Empty if the quotes do not enclose the whole cell: they are then part of its text.
std::optional<std::string_view> RowReader::take_quoted() {
  size_t close = text_.find('"', 1);
  while (close != text_.npos && text_.substr(close).starts_with("\"\"")) close = text_.find('"', close + 2);
  if (close == text_.npos) return std::nullopt;
  const size_t after = std::min(text_.find_first_not_of(' ', close + 1), text_.size());
  if (after < text_.size() && !ends_cell(text_[after])) return std::nullopt;
  const std::string_view cell = text_.substr(1, close - 1);
  text_.remove_prefix(after);
  line_ += static_cast<int>(count_line_feeds(cell));
  if (!mentions(cell, "\"")) return cell;
  std::string& plain = unquoted_.emplace_back();
  for (size_t i = 0; i < cell.size(); i += 1 + (cell[i] == '"')) plain += cell[i];
  return plain;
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
