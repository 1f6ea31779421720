#include "cli/wrong_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "io/text.h"

namespace haarrier::cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j)
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string> known, std::string_view prefix,
                    std::string otherwise) {
  const auto distance = [&](const std::string& one) {
    return edit_distance(lower_case(word), lower_case(one));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 1 + word.size() / 4) return otherwise;
  return fmt::format("did you mean {}{}?", prefix, *nearest);
}

size_t find_choice(std::string_view flag, const std::string& word, std::span<const std::string> choices) {
  const auto found = std::ranges::find(choices, word);
  if (found != choices.end()) return found - choices.begin();
  throw WrongCall(
      fmt::format("{} cannot be \"{}\"; the choices are {}", flag, word, fmt::join(choices, ", ")),
      suggest(word, choices, "", "give one of these"));
}

}  // namespace haarrier::cli
