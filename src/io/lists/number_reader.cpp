#include "io/lists/number_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace haarrier {
namespace {

bool is_mark(char c) { return c == '.' || c == ','; }

/// The mark of a number that starts like "1,234" or "12.345"; 0 for any other.
char thousands_mark(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  const size_t mark = std::find_if_not(word.begin(), word.end(), is_digit) - word.begin();
  if (mark < 1 || mark > 3 || word[0] == '0' || word.size() < mark + 4 || !is_mark(word[mark])) return 0;
  const bool ends_group =
      word.size() == mark + 4 || (is_mark(word[mark + 4]) && word[mark + 4] != word[mark]);
  return ends_group && std::all_of(&word[mark + 1], &word[mark + 1] + 3, is_digit) ? word[mark] : 0;
}

std::string without(std::string_view word, char mark) {
  std::string rest(word);
  std::erase(rest, mark);
  return rest;
}

}  // namespace

std::optional<double> parse_with_comma(std::string_view word) {
  if (!mentions(word, ",")) return std::nullopt;
  std::string pointed(word);
  pointed[word.find(',')] = '.';
  return parse_decimal(pointed);
}

void NumberReader::learn(std::string_view word) {
  const auto mark = std::find_if(word.begin(), word.end(), is_mark);
  if (mark == word.end()) return;
  bool& saw = *mark == '.' ? saw_point_ : saw_comma_;
  saw = saw || (!thousands_mark(word) && parse_point_or_comma(word));
}

std::optional<double> NumberReader::read_with_care(std::string_view word) {
  const char mark = thousands_mark(word);
  if (!mark) return parse_point_or_comma(word);
  if (study_) std::exchange(study_, nullptr)(*this);
  const bool has_decimals = std::count_if(word.begin(), word.end(), is_mark) > 1;
  const bool is_decimal_mark = mark == ',' ? saw_comma_ : saw_point_ || (expects_points_ && !saw_comma_);
  if (is_decimal_mark && !has_decimals) return parse_point_or_comma(word);
  if (has_decimals || (mark == ',' ? saw_point_ : saw_comma_))
    return parse_point_or_comma(without(word, mark));
  return std::nullopt;
}

Problem number_problem(std::string where, std::string_view word) {
  const char mark = thousands_mark(word);
  if (const auto decimal = parse_point_or_comma(word); mark && decimal) {
    return {std::move(where), fmt::format("\"{}\" could be {} or {}", word, *decimal, without(word, mark)),
            "save the numbers without a thousands separator, and not with exactly three decimals"};
  }
  return {std::move(where),
          word.empty() ? "a number is missing"
                       : fmt::format("\"{}\" stands where a number belongs", excerpt(word)),
          "give each box four plain numbers"};
}

}  // namespace haarrier
