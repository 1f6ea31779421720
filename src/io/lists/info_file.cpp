#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/image/folder.h"
#include "io/lists/list_file.h"
#include "io/lists/list_text.h"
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

void take_numbers(std::string_view& text, NumberReader& reader, std::vector<double>& numbers) {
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

bool holds_only_numbers(std::string_view line, NumberReader& reader) {
  std::vector<double> numbers;
  take_numbers(line, reader, numbers);
  return line.empty();
}

/// Calls `visit` with each record, once nothing more can be added to it.
template <typename Visit>
void for_each_record(std::string_view text, const Visit& visit) {
  NumberReader reader([&](NumberReader& learner) {
    for (std::string_view rest = mentions(text, ",") ? text : ""; !rest.empty();)
      learner.learn(take_word(rest));
  });
  Record last;  // Of line 0 until there is one.
  Record next;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.starts_with('#')) continue;
    if (last.line > 0 && last.wants_more() && holds_only_numbers(line, reader))
      take_numbers(line, reader, last.numbers);
    for (bool first = true; !line.empty(); first = false) {
      const std::string_view start = line;
      next.numbers.clear();
      next = {take_name(line), number, std::move(next.numbers)};
      take_numbers(line, reader, next.numbers);
      if (!first && !(last.is_whole() && next.is_plausible())) {
        last.stray = start;
        break;
      }
      if (last.line > 0) visit(last);
      std::swap(last, next);
    }
  }
  if (last.line > 0) visit(last);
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
  ListFile list{path};
  list.entries.reserve(std::min(count_line_feeds(text) + 1, text.size() / 16));
  std::vector<std::pair<size_t, Record>> faulty;  // What is wrong with one depends on the others.
  bool has_records = false;
  bool has_points = false;
  for_each_record(text, [&](const Record& record) {
    has_records = has_records || record.is_plausible();
    // Two points also read as one box under a wrong count; an odd number of them does not.
    has_points |= !record.numbers.empty() && record.fits_points() && record.coordinates() % 4 != 0;
    ListEntry& entry =
        list.entries.emplace_back(ListEntry{std::string(record.name), place(path, record.line)});
    if (record.is_whole() && record.stray.empty() && record.count() == std::floor(record.count())) {
      const std::vector<double>& n = record.numbers;
      entry.objects.reserve(n.size() / 4);
      for (size_t i = 1; i < n.size(); i += 4)
        entry.objects.push_back({{n[i], n[i + 1], n[i + 2], n[i + 3]}});
    } else {
      faulty.emplace_back(list.entries.size() - 1, record);
    }
  });

  size_t titles = 0;
  for (const auto& [index, record] : faulty) {
    ListEntry& entry = list.entries[index];
    if (has_records && index == titles && !record.is_plausible() && !record.is_whole() &&
        record.numbers.size() < 4) {
      list.notes.push_back(
          fmt::format("{}: passed over \"{}\" as a title", entry.origin, excerpt(entry.name)));
      ++titles;
    } else {
      entry.problems.push_back(diagnose(record, has_points));
      entry.problems.back().where = entry.origin;
    }
  }
  list.entries.erase(list.entries.begin(), list.entries.begin() + titles);
  return list;
}

bool is_info_file(std::string_view text) {
  bool found = false;
  for_each_record(text, [&](const Record& record) {
    found = found || (!record.numbers.empty() && record.stray.empty() && record.is_plausible());
  });
  return found;
}

}  // namespace haarrier
