#include <fmt/format.h>

#include <memory_resource>
#include <unordered_map>

#include "io/annotations/csv_columns.h"
#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"
#include "io/lists/list_text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using Shape = CsvColumns::Shape;

class CsvReader {
 public:
  CsvReader(const fs::path& path, std::string_view text, const CsvColumns& columns)
      : list_{path},
        columns_(columns),
        text_(text),
        numbers_([this](NumberReader& learner) { study(learner); }, columns.delimiter != ';') {}

  ListFile read() && {
    RowReader rows(text_, columns_.delimiter);
    for (size_t i = 0; i < columns_.first_row; ++i) rows.read(header_);
    if (columns_.shape == Shape::points) {
      throw Error(
          place(list_.path, header_.line), "has two numbers for each box, which needs four",
          "add the columns width and height, or xmax and ymax: mark each object's extent, not a point");
    }
    for (Row row; rows.read(row);) {
      if (!is_remark(row)) add_row(row, entry_for(row));
    }
    if (columns_.shape == Shape::sizes_or_corners) insist_on_sizes();
    return std::move(list_);
  }

 private:
  void study(NumberReader& learner) const {
    RowReader rows(text_, columns_.delimiter);
    for (Row row; rows.read(row);) {
      if (row.line <= header_.line) continue;
      for (int i = 0; i < std::ssize(row.cells); ++i) {
        if (i != columns_.image && i != columns_.label) learner.learn(row.cells[i]);
      }
    }
  }

  // Files that were joined repeat their header. A name may start with "#" too.
  bool is_remark(const Row& row) {
    if (row.is_comment) return !numbers_.read(row[columns_.box[0]]) || row[0].starts_with("# ");
    return columns_.has_header && row[columns_.box[0]] == header_[columns_.box[0]];
  }

  ListEntry& entry_for(const Row& row) {
    std::vector<ListEntry>& entries = list_.entries;
    const std::string_view name = row[columns_.image];
    if (!entries.empty() && name == entries[current_].name) return entries[current_];
    current_ = places_.try_emplace(name, entries.size()).first->second;
    if (current_ < entries.size()) return entries[current_];
    // An image's rows usually stand together, so the room that the last one did not use can go to the next.
    if (!entries.empty()) entries.back().objects.shrink_to_fit();
    entries.push_back({.name = std::string(name),
                       .origin = place(list_.path, row.line),
                       .form = columns_.shape == Shape::corners ? BoxForm::corners : BoxForm::sizes,
                       .subset = std::string(row[columns_.subset])});
    constexpr size_t kUsualBoxes = 10;
    entries.back().objects.reserve(kUsualBoxes);
    entries.back().lines.reserve(kUsualBoxes);
    return entries.back();
  }

  void add_row(const Row& row, ListEntry& entry) {
    try {
      if (entry.name.empty()) throw Error("", "names no image", "give each row its image, or remove the row");
      if (columns_.shape == Shape::counted) {
        add_counted(row, entry);
      } else {
        check_surplus(row);
        add_object(row, entry);
      }
    } catch (const Error& error) {
      entry.problems.push_back(error.problems().front());
      entry.problems.back().where = place(list_.path, row.line);
    }
    entry.lines.resize(entry.objects.size(), row.line);
  }

  // A remark beside a row does no harm, but a number there means that the columns have slipped.
  void check_surplus(const Row& row) {
    if (row.cells.size() <= (columns_.has_header ? header_.cells.size() : 6)) return;
    const bool has_slipped = columns_.delimiter == ',' || numbers_.read(row.cells.back());
    if (!has_slipped) return;
    throw Error("", fmt::format("has {} cells, more than there are columns", row.cells.size()),
                "put quotes around names and numbers that hold the delimiter, and give every column a name");
  }

  double number(std::string_view cell) {
    if (const auto value = numbers_.read(cell)) return *value;
    throw Error({number_problem("", cell)});
  }

  void add_counted(const Row& row, ListEntry& entry) {
    const double held = (row.cells.size() - 2.0) / 4;
    if (number(row[1]) != held) {
      throw Error("", fmt::format("promises {} boxes and holds {}", row[1], std::max(held, 0.0)),
                  "write the image, the number of boxes, then x y width height for each");
    }
    for (int i = 2; i < std::ssize(row.cells); i += 4)
      entry.objects.push_back({{number(row[i]), number(row[i + 1]), number(row[i + 2]), number(row[i + 3])}});
  }

  Box read_box(const Row& row) {
    const auto& at = columns_.box;
    if (columns_.shape == Shape::list) {
      std::vector<double> n;
      if (JsonText(row[at[0]]).root().append_numbers(n) && n.size() == 4) return {n[0], n[1], n[2], n[3]};
      throw Error("", "its bbox is not four numbers", "a bbox is [x, y, width, height]");
    }
    const Box n{number(row[at[0]]), number(row[at[1]]), number(row[at[2]]), number(row[at[3]])};
    if (columns_.shape == Shape::corners) return from_corners(n.x, n.y, n.width, n.height);
    return columns_.shape == Shape::centres ? from_centre(n.x, n.y, n.width, n.height) : n;
  }

  void add_object(const Row& row, ListEntry& entry) {
    const auto is_blank = [&](int column) {
      return is_one_of(row[column], {"", "{}", "[]", "NaN", "nan", "NA"});
    };
    if (std::ranges::all_of(columns_.box, is_blank)) {
      if (columns_.shape == Shape::via || row[columns_.label].empty() || is_blank(columns_.label)) return;
      throw Error("", "has a label and no box",
                  "give the box, or remove the label if the image shows nothing");
    }
    if (columns_.shape == Shape::via) {
      return add_via_region(JsonText(row[columns_.box[0]]).root(),
                            JsonText(row[columns_.label].empty() ? "{}" : row[columns_.label]).root(), entry);
    }
    LabelledBox object{read_box(row), std::string(cell_text(row[columns_.label]))};
    object.ignore = std::ranges::any_of(columns_.ignore, [&](int column) { return is_yes(row[column]); });
    object.score = numbers_.read(row[columns_.score]);
    // Open Images gives people's boxes a "Confidence" of 1.
    if (object.score == 1 && header_[columns_.score] == "Confidence") object.score.reset();
    const Size stated =
        stated_size(numbers_.read(row[columns_.image_width]), numbers_.read(row[columns_.image_height]));
    // Beside two corners, "width" and "height" may be the box's own.
    if (std::abs(stated.width - object.box.width) > 1 || std::abs(stated.height - object.box.height) > 1)
      entry.stated = stated;
    entry.objects.push_back(std::move(object));
  }

  void insist_on_sizes() const {
    for (const ListEntry& entry : list_.entries) {
      for (const LabelledBox& object : entry.objects) {
        if (object.box.width <= object.box.x || object.box.height <= object.box.y) return;
      }
    }
    throw Error(list_.path, "has no header, and its numbers could be x y width height or xmin ymin xmax ymax",
                "add a first line that names the columns, such as image,xmin,ymin,xmax,ymax");
  }

  ListFile list_;
  const CsvColumns& columns_;
  std::string_view text_;
  Row header_;  ///< Or a title, if there is no header.
  NumberReader numbers_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, size_t> places_{&memory_};  ///< Of the entries, by name.
  size_t current_ = 0;
};

}  // namespace

bool is_csv(std::string_view text) { return find_csv_columns(text).has_value(); }

ListFile parse_csv(const fs::path& path, std::string_view text) {
  const std::optional<CsvColumns> columns = find_csv_columns(text);
  if (!columns) {
    throw Error(path, "has no header that names an image and a box",
                "name the columns in a first line, such as image,label,xmin,ymin,xmax,ymax or "
                "image,x,y,width,height");
  }
  return CsvReader(path, text, *columns).read();
}

}  // namespace haarrier
