#pragma once
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace haarrier {

/// The cells of a CSV text, trimmed and unquoted. Empty cells at a row's end, and empty rows, are left out.
class Table {
 public:
  struct Row {
    std::span<const std::string_view> cells;
    int line = 0;
    bool is_comment = false;

    /// Empty beyond the row's end, and for -1.
    std::string_view operator[](int column) const {
      return static_cast<size_t>(column) < cells.size() ? cells[column] : "";
    }
  };

  /// Borrows `text`.
  Table(std::string_view text, char delimiter, size_t most_rows = SIZE_MAX);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  std::span<const Row> rows() const { return rows_; }

 private:
  std::string_view take_cell(std::string_view& text, char delimiter);

  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
  std::vector<Row> rows_;
};

/// `text` as a cell that a spreadsheet shows, and does not run as a formula.
std::string text_cell(std::string text);
/// Undoes the guard that text_cell puts before a formula.
std::string_view cell_text(std::string_view cell);

}  // namespace haarrier
