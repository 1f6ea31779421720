#pragma once
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace haarrier {

/// The cells of one line of a CSV text, trimmed and unquoted, without the empty ones at its end.
struct Row {
  std::vector<std::string_view> cells;
  int line = 0;
  bool is_comment = false;

  /// Empty beyond the row's end, and for -1.
  std::string_view operator[](int column) const {
    return static_cast<size_t>(column) < cells.size() ? cells[column] : "";
  }
};

/// Borrows the text, and must outlive its rows.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  /// Passes over empty rows. False at the end.
  bool read(Row& row);

 private:
  bool ends_cell(char c) const { return c == delimiter_ || c == '\n' || c == '\r'; }
  std::string_view take_cell();
  std::optional<std::string_view> take_quoted();

  std::string_view text_;
  char delimiter_;
  int line_ = 1;
  std::deque<std::string> unquoted_;
};

/// `text` as a cell that a spreadsheet shows, and does not run as a formula.
std::string text_cell(std::string text);
/// Undoes the guard that text_cell puts before a formula.
std::string_view cell_text(std::string_view cell);

}  // namespace haarrier
