#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/image/folder.h"
#include "io/lists/list_file.h"
#include "io/lists/number_reader.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr const char* kRecordForm = "write the image, the number of boxes, then x y width height for each";

struct Record {
  std::string_view name;
  int line = 0;
  std::vector<double> numbers;  ///< The count, then the boxes.
  std::string_view stray;       ///< Text after the numbers that starts no record.

  double count() const { return numbers[0]; }
  size_t coordinates() const { return numbers.size() - 1; }
  bool is_whole() const { return !numbers.empty() && coordinates() == 4 * count(); }
  bool wants_more() const { return numbers.empty() || coordinates() < 4 * count(); }
  bool fits_points() const { return coordinates() > 0 && coordinates() == 2 * count(); }
  bool is_plausible() const { return has_image_extension(name) || (is_whole() && count() > 0); }
};

void take_numbers(std::string_view& text, const NumberReader& reader, std::vector<double>& numbers) {
  for (std::string_view rest = text; const auto number = reader.read(take_word(rest)); text = rest) {
    numbers.push_back(*number);
  }
  text = trim(text);
  if (text.starts_with('#')) text = {};
}

// An unquoted name may hold blanks and numbers. It ends at an image's extension that a number follows,
// or else at the last word that is no number.
std::string_view take_name(std::string_view& text) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    for (size_t close = 1; close < text.size(); ++close) {
      if (text[close] != text[0] || (close + 1 < text.size() && !is_space(text[close + 1]))) continue;
      const std::string_view name = text.substr(1, close - 1);
      text.remove_prefix(close + 1);
      return name;
    }
  }
  std::string_view rest = text;
  std::string_view last = take_word(rest);
  for (std::string_view word; !(word = take_word(rest)).empty();) {
    const bool numeric = parse_point_or_comma(word).has_value();
    if (has_image_extension(last) && (numeric || !has_image_extension(trim(text)))) break;
    if (!numeric) last = word;
  }
  const std::string_view name(text.data(), last.data() + last.size());
  text.remove_prefix(name.size());
  return name;
}

bool holds_only_numbers(std::string_view line, const NumberReader& reader) {
  std::vector<double> numbers;
  take_numbers(line, reader, numbers);
  return line.empty();
}

std::vector<Record> split_records(std::string_view text) {
  NumberReader reader;
  if (text.find(',') != std::string_view::npos) {
    for (std::string_view rest = text; !rest.empty();) reader.learn(take_word(rest));
  }
  std::vector<Record> records;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.starts_with('#')) continue;
    if (!records.empty() && records.back().wants_more() && holds_only_numbers(line, reader)) {
      take_numbers(line, reader, records.back().numbers);
    }
    for (bool first = true; !line.empty(); first = false) {
      const std::string_view start = line;
      Record record{take_name(line), number};
      take_numbers(line, reader, record.numbers);
      if (!first && !(records.back().is_whole() && record.is_plausible())) {
        records.back().stray = start;
        break;
      }
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::string boxes(double count) { return fmt::format("{} box{}", count, count == 1 ? "" : "es"); }

/// The cause and the fix, for a record that is not whole.
Problem diagnose(const Record& record, bool file_has_points) {
  if (std::string_view rest = record.stray; !rest.empty()) {
    if (const std::string_view word = take_word(rest); parse_point_or_comma(word))
      return number_problem("", word);
    return {"", fmt::format("\"{}\" stands where a number belongs", excerpt(record.stray)), kRecordForm};
  }
  if (record.numbers.empty()) {
    return {"", fmt::format("\"{}\" has no count of boxes after it", excerpt(record.name)), kRecordForm};
  }
  if (record.fits_points() && file_has_points) {
    return {"", "has two numbers for each box, which needs four",
            "a box is \"x y width height\": mark each object's extent, not a point"};
  }
  if (record.numbers.size() % 4 == 0) {
    return {"",
            fmt::format("has {} numbers: the count of boxes, or one number of a box, is missing",
                        record.numbers.size()),
            kRecordForm};
  }
  if (record.coordinates() % 4 == 0) {
    const size_t held = record.coordinates() / 4;
    return {"", fmt::format("promises {} and holds {}", boxes(record.count()), held),
            "make the count after the image's name equal the number of boxes"};
  }
  return {"",
          fmt::format("promises {} and holds {} numbers, but each box needs four", boxes(record.count()),
                      record.coordinates()),
          kRecordForm};
}

}  // namespace

ListFile parse_info_file(const std::filesystem::path& path, std::string_view text) {
  const std::vector<Record> records = split_records(text);
  // Two points also read as one box under a wrong count; an odd number of them does not.
  const bool has_points = std::any_of(records.begin(), records.end(), [](const Record& record) {
    return !record.numbers.empty() && record.fits_points() && record.coordinates() % 4 != 0;
  });
  const bool has_records = std::any_of(records.begin(), records.end(), std::mem_fn(&Record::is_plausible));

  ListFile list{path};
  for (const Record& record : records) {
    ListEntry entry{std::string(record.name), fmt::format("{}:{}", path.native(), record.line)};
    const bool is_title = has_records && list.entries.empty() && !record.is_plausible() &&
                          !record.is_whole() && record.numbers.size() < 4;
    if (is_title) {
      list.notes.push_back(
          fmt::format("{}: passed over \"{}\" as a title", entry.origin, excerpt(entry.name)));
      continue;
    }
    if (record.is_whole() && record.stray.empty() && record.count() == std::floor(record.count())) {
      const std::vector<double>& n = record.numbers;
      for (size_t i = 1; i < n.size(); i += 4)
        entry.objects.push_back({{n[i], n[i + 1], n[i + 2], n[i + 3]}});
    } else {
      entry.problems.push_back(diagnose(record, has_points));
      entry.problems.back().where = entry.origin;
    }
    list.entries.push_back(std::move(entry));
  }
  return list;
}

bool is_info_file(std::string_view text) {
  const std::vector<Record> records = split_records(text);
  return std::any_of(records.begin(), records.end(), [](const Record& record) {
    return !record.numbers.empty() && record.stray.empty() && record.is_plausible();
  });
}

}  // namespace haarrier
