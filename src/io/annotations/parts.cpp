#include "io/annotations/parts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "haarrier/error.h"
#include "io/text.h"

namespace haarrier {
namespace {

std::string_view spell(SetPart part) {
  return part == SetPart::test ? "test" : part == SetPart::valid ? "validation" : "training";
}

/// The part that the last piece names that names one.
template <typename IsSeparator>
SetPart last_part(std::string_view path, const IsSeparator& is_separator) {
  SetPart part = SetPart::none;
  while (!path.empty()) {
    const size_t size = std::ranges::find_if(path, is_separator) - path.begin();
    if (const SetPart named = part_named(path.substr(0, size)); named != SetPart::none) part = named;
    path.remove_prefix(std::min(size + 1, path.size()));
  }
  return part;
}

}  // namespace

SetPart part_named(std::string_view name) {
  std::string word = lower_case(name.substr(0, name.find_last_not_of("0123456789_- ") + 1));
  if (word.ends_with("set")) word.resize(word.size() - 3);
  if (is_one_of(word, {"train", "training", "trainval"})) return SetPart::train;
  if (is_one_of(word, {"val", "valid", "validation", "eval"})) return SetPart::valid;
  return is_one_of(word, {"test", "testing"}) ? SetPart::test : SetPart::none;
}

SetPart part_of_path(std::string_view path) {
  const SetPart part = last_part(path, [](char c) { return c == '/'; });
  return part != SetPart::none ? part : last_part(path, [](char c) {
    return c == '/' || c == '_' || c == '-' || c == '.' || c == ' ';
  });
}

PartChoice::PartChoice(const std::set<SetPart>& present, Split wanted, const std::string& where) {
  if (!present.contains(SetPart::valid) && !present.contains(SetPart::test)) return;
  std::set<SetPart> parts = present;
  if (parts.erase(SetPart::none) > 0 && parts.insert(SetPart::train).second) unnamed_ = SetPart::train;
  if (wanted == Split::train && !parts.contains(SetPart::train) && parts.contains(SetPart::test)) {
    throw Error(where, "has a test part and no part for training",
                "get the training part; to learn from another all the same, name its own folder or file");
  }
  if (parts.size() == 1) {
    note_ = fmt::format("{}: holds only a {} part", where, spell(*parts.begin()));
    return;
  }
  std::vector<std::string_view> names(parts.size());
  std::ranges::transform(parts, names.begin(), spell);
  if (wanted != Split::all) taken_ = wanted == Split::train ? SetPart::train : *parts.rbegin();
  note_ = fmt::format("{}: of its parts ({}), {}", where, fmt::join(names, ", "),
                      wanted == Split::all ? "all are read together"
                                           : fmt::format("only the {} part is read", spell(taken_)));
}

}  // namespace haarrier
