#include "io/annotations/csv_columns.h"

#include <algorithm>
#include <span>

#include "io/image/folder.h"
#include "io/lists/number_reader.h"
#include "io/text.h"

namespace haarrier {
namespace {

using Shape = CsvColumns::Shape;

/// A header's names in lower case, with letters and digits only, and without a unit such as "(px)".
class Header {
 public:
  explicit Header(const Row& row) {
    for (const std::string_view cell : row.cells) {
      std::string& name = names_.emplace_back(lower_case(cell.substr(0, cell.find_first_of("(["))));
      std::erase_if(name, [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); });
    }
  }

  /// The column of the first of `names` that is there.
  int find(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const auto found = std::ranges::find(names_, name); found != names_.end())
        return found - names_.begin();
    }
    return -1;
  }

 private:
  std::vector<std::string> names_;
};

bool find_box(const Header& header, CsvColumns& columns) {
  const auto take = [&](Shape shape, std::array<int, 4> box) {
    columns.shape = shape;
    columns.box = box;
    return std::ranges::min(box) >= 0;
  };
  const int x = header.find({"xmin", "minx", "x0", "x1", "left", "xtl", "x", "bboxx", "boxx", "bboxleft"});
  const int y = header.find({"ymin", "miny", "y0", "y1", "top", "ytl", "y", "bboxy", "boxy", "bboxtop"});
  const bool from_zero = header.find({"x0"}) >= 0;
  const int right = header.find({"xmax", "maxx", from_zero ? "x1" : "x2", "right", "xbr"});
  const int bottom = header.find({"ymax", "maxy", from_zero ? "y1" : "y2", "bottom", "ybr"});
  const int width = header.find({"bboxwidth", "boxwidth", "bboxw", "boxw", "w", "width"});
  const int height = header.find({"bboxheight", "boxheight", "bboxh", "boxh", "h", "height"});
  const int centre_x = header.find({"xcenter", "xcentre", "centerx", "centrex", "cx", "xc"});
  const int centre_y = header.find({"ycenter", "ycentre", "centery", "centrey", "cy", "yc"});
  const int count = header.find({"n", "count", "num", "number", "boxes", "objects", "numobjects"});
  if (count == 1 && x == 2 && width == 4) return take(Shape::counted, {1, 1, 1, 1});
  const int via = header.find({"regionshapeattributes"});
  const int list = header.find({"bbox"});
  return take(Shape::corners, {x, y, right, bottom}) || take(Shape::sizes, {x, y, width, height}) ||
         take(Shape::centres, {centre_x, centre_y, width, height}) ||
         take(Shape::via, {via, via, via, via}) || take(Shape::list, {list, list, list, list}) ||
         take(Shape::points, {x, y, x, y});
}

std::optional<CsvColumns> from_header(const Row& row) {
  const Header header(row);
  CsvColumns columns{.has_header = true};
  columns.image =
      header.find({"path", "filepath", "imagepath", "imgpath", "filename", "file", "image", "imagename",
                   "imagefile", "imagefilename", "img", "imgname", "fname", "imageid", "name", "frame"});
  if (columns.image < 0 || !find_box(header, columns)) return std::nullopt;
  columns.label =
      header.find({"regionattributes", "label", "labelname", "classname", "categoryname", "name", "class",
                   "category", "labels", "classes", "object", "objecttype", "type", "classid", "categoryid"});
  if (columns.label == columns.image) columns.label = header.find({"class", "category", "type"});
  columns.score = header.find({"score", "confidence", "conf"});
  columns.subset = header.find({"split", "subset", "set"});
  columns.image_width = header.find({"imagewidth", "imgwidth", "width"});
  columns.image_height = header.find({"imageheight", "imgheight", "height"});
  if (columns.image_width == columns.box[2]) columns.image_width = -1;
  for (const char* flag : {"ignore", "difficult", "iscrowd", "isgroupof"}) {
    if (const int column = header.find({flag}); column >= 0) columns.ignore.push_back(column);
  }
  return columns;
}

bool are_numbers(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells,
                             [](std::string_view cell) { return parse_point_or_comma(cell).has_value(); });
}

bool is_counted(const Row& row) {
  return row.cells.size() >= 2 && are_numbers(std::span(row.cells).subspan(1)) &&
         4 * parse_point_or_comma(row[1]).value_or(-1) == row.cells.size() - 2.0;
}

/// `rows` begin with one that names an image.
std::optional<CsvColumns> from_rows(std::span<const Row> rows, char delimiter) {
  const auto full =
      std::ranges::find_if(rows, [](const Row& row) { return row.cells.size() >= 5 && !row.is_comment; });
  if (full == rows.end()) return std::nullopt;
  const std::span<const std::string_view> cells = full->cells;
  if (2 * static_cast<size_t>(std::ranges::count_if(rows, is_counted)) > rows.size()) {
    return CsvColumns{.shape = Shape::counted, .box = {1, 1, 1, 1}};
  }
  if (cells.size() > 6) return std::nullopt;
  // With tabs, a row of nothing but numbers is an info file's, right or wrong.
  if (delimiter == '\t' && are_numbers(cells.subspan(1))) return std::nullopt;
  if (are_numbers(cells.subspan(1, 4))) {
    return CsvColumns{.shape = cells.size() == 6 ? Shape::corners : Shape::sizes_or_corners,
                      .box = {1, 2, 3, 4},
                      .label = 5};
  }
  if (cells.size() < 6 || !are_numbers(cells.subspan(2))) return std::nullopt;
  return CsvColumns{.shape = Shape::sizes_or_corners, .box = {2, 3, 4, 5}, .label = 1};
}

}  // namespace

std::optional<CsvColumns> find_csv_columns(std::string_view text) {
  constexpr size_t kRowsSearched = 40;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    RowReader reader(text, delimiter);
    std::vector<Row> rows;
    for (Row row; rows.size() < kRowsSearched && reader.read(row);) rows.push_back(row);
    for (size_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      const bool is_data = !row.is_comment && has_image_extension(row[0]);
      std::optional<CsvColumns> columns =
          is_data ? from_rows(std::span(rows).subspan(i), delimiter) : from_header(row);
      // The info parser takes tabs, and more.
      if (columns && !(columns->shape == Shape::counted && delimiter == '\t')) {
        columns->delimiter = delimiter;
        columns->first_row = i + columns->has_header;
        return columns;
      }
      if (is_data || columns) break;
    }
  }
  return std::nullopt;
}

}  // namespace haarrier
