#include "io/annotations/json.h"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "haarrier/error.h"
#include "io/text.h"

namespace haarrier {
namespace {

// A Document shows only the first entry of its outermost map.
Document parse_as_entry(std::string_view text, std::string_view name) {
  std::string wrapped = "{json:";
  wrapped.reserve(wrapped.size() + text.size() + 1);
  wrapped.append(text).push_back('}');
  try {
    return Document(std::move(wrapped), name);
  } catch (const Error& error) {
    if (!mentions("{[", trim(text).substr(0, 1)) || trim(text).ends_with('}') || trim(text).ends_with(']') ||
        mentions(error.what(), "nested"))
      throw Error(error.problems()[0].where, "cannot be read as JSON: " + error.problems()[0].cause,
                  error.problems()[0].fix);
    throw Error(std::string(name), "the file is cut off", "copy or download it again");
  }
}

}  // namespace

JsonText::JsonText(std::string_view text, std::string_view name) : document_(parse_as_entry(text, name)) {}

std::string text_of(Value value) {
  const std::string_view word = value.word();
  if (word == "null" && word.data()[-1] != '"') return "";
  if (!mentions(word, "\\")) return std::string(word);
  const auto parsed =
      nlohmann::json::parse('"' + std::string(word) + '"', nullptr, /*allow_exceptions=*/false);
  return parsed.is_string() ? parsed.get<std::string>() : std::string(word);
}

bool append_numbers(Value value, std::vector<double>& numbers) {
  const std::string_view run = value.word();
  const char* end = run.data() + run.size();
  const auto is_separator = [](char c) { return is_space(c) || c == ','; };
  for (const char* at = run.data(); (at = std::find_if_not(at, end, is_separator)) != end;) {
    const std::from_chars_result result = std::from_chars(at, end, numbers.emplace_back());
    at = result.ptr;
    if (result.ec != std::errc() || !std::isfinite(numbers.back()) || (at != end && !is_separator(*at)))
      return false;
  }
  for (const Value child : value) {
    if (!append_numbers(child, numbers)) return false;
  }
  return true;
}

std::string json_string(const std::string& text) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::exception&) {
    throw Error("", "JSON cannot hold \"" + text + "\", which is not UTF-8",
                "rename it, or choose another format");
  }
}

}  // namespace haarrier
