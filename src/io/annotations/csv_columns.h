#pragma once
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "io/annotations/table.h"

namespace haarrier {

/// What a table's columns mean. A column that it lacks is -1.
struct CsvColumns {
  enum class Shape {
    sizes,
    corners,
    centres,
    sizes_or_corners,  ///< Four numbers without a header.
    points,
    list,     ///< "[x, y, width, height]" in the column box[0].
    via,      ///< JSON in the columns box[0] and `label`.
    counted,  ///< An info file with delimiters: the count in box[0], then any number of boxes.
  };

  Shape shape = Shape::sizes;
  int image = 0;
  std::array<int, 4> box = {-1, -1, -1, -1};
  int label = -1;
  int score = -1;
  int image_width = -1;
  int image_height = -1;
  std::vector<int> ignore;
  int subset = -1;

  char delimiter = ',';
  size_t first_row = 0;  ///< After any title and header.
  bool has_header = false;
};

/// Finds the delimiter, and the header or else the first row, among a text's first rows.
std::optional<CsvColumns> find_csv_columns(std::string_view text);

}  // namespace haarrier
