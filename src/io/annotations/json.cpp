#include "io/annotations/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "haarrier/error.h"
#include "io/text.h"

namespace haarrier {
namespace {

class JsonParser {
 public:
  JsonParser(std::string_view text, std::string_view name, int levels, std::vector<Json::Node>& nodes)
      : text_(text), name_(name), levels_(levels), nodes_(nodes) {}

  void parse() {
    skip_space();
    take_value({}, 0);
    skip_space();
    if (at_ < text_.size()) fail("there is more after its end");
  }

 private:
  static constexpr size_t kMostNodes = 10'000'000;

  char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  [[noreturn]] void fail(
      std::string_view cause,
      const char* fix = "restore the file from its source, or undo the edit at that line") const {
    const std::string where = fmt::format("{}:{}", name_, line_at(text_, text_.data() + at_));
    if (at_ == text_.size()) throw Error(where, "the file is cut off", "copy or download it again");
    throw Error(where, fmt::format("cannot be read as JSON: {}", cause), fix);
  }

  void skip_space() {
    if (next() == ' ') ++at_;
    if (is_space(next()) || next() == '/') skip_more_space();
  }

  void skip_more_space() {
    while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == '/')) {
      if (text_[at_] != '/') {
        ++at_;
      } else if (text_.substr(at_).starts_with("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else {
        fail("a stray slash");
      }
    }
  }

  void take_string() {
    for (size_t backslashes = 1; backslashes % 2 == 1;
         backslashes = at_ - 1 - text_.find_last_not_of('\\', at_ - 1)) {
      at_ = std::min(text_.find('"', at_ + 1), text_.size());
      if (at_ == text_.size()) fail("");
    }
    ++at_;
  }

  /// Moves to the end of a list that holds neither strings nor lists, if this is one.
  void skip_flat_list() {
    const char first = next();
    if (!is_digit(first) && first != '-') return;
    const size_t close = std::min(text_.find(']', at_), text_.size());
    unsigned char is_nested = 0;
    for (const char c : text_.substr(at_, close - at_))
      is_nested |= (c == '"') | (c == '[') | (c == '{') | (c == '}');
    if (!is_nested) at_ = close;
  }

  void take_children(int depth) {
    if (depth == JsonText::kDeepest)
      fail("it is nested more than 64 levels deep", "check that it is an annotation file");
    const char close = text_[at_++] == '[' ? ']' : '}';
    skip_space();
    if (close == ']') skip_flat_list();
    while (next() != close) {
      std::string_view key;
      if (close == '}') {
        if (next() != '"') fail("a name in quotes belongs here");
        const size_t start = at_ + 1;
        take_string();
        key = {text_.data() + start, at_ - 1 - start};
        skip_space();
        if (next() != ':') fail("a colon belongs here");
        ++at_;
        skip_space();
      }
      take_value(key, depth + 1);
      skip_space();
      if (next() == close) break;
      if (next() != ',') fail("a comma or a closing bracket belongs here");
      ++at_;
      skip_space();
    }
    ++at_;
  }

  void take_value(std::string_view key, int depth) {
    const size_t start = at_;
    const size_t index = nodes_.size();
    if (index == kMostNodes) fail("it holds more than the limit of 10 million values", "take a part of it");
    if (depth <= levels_) nodes_.emplace_back();
    if (next() == '"') {
      take_string();
    } else if (next() == '[' || next() == '{') {
      take_children(depth);
    } else {
      const auto is_in_word = [](char c) {
        return is_digit(c) || c == '.' || c == '-' || c == '+' || ((c | 32) >= 'a' && (c | 32) <= 'z');
      };
      while (is_in_word(next())) ++at_;
      if (at_ == start) fail("a value belongs here");
    }
    if (depth <= levels_)
      nodes_[index] = {key, {text_.data() + start, at_ - start}, nodes_.size() - index - 1};
  }

  std::string_view text_;
  std::string_view name_;
  int levels_;
  std::vector<Json::Node>& nodes_;
  size_t at_ = 0;
};

}  // namespace

JsonText::JsonText(std::string_view text, std::string_view name, int levels) {
  nodes_.reserve(16);
  JsonParser(text, name, levels, nodes_).parse();
}

size_t Json::size() const {
  size_t count = 0;
  for (Iterator child = begin(); child != end(); ++child) ++count;
  return count;
}

std::string Json::text() const {
  if (source() == "null") return "";
  if (!mentions(source(), "\\")) return std::string(word());
  const auto parsed = nlohmann::json::parse(source(), nullptr, /*allow_exceptions=*/false);
  return parsed.is_string() ? parsed.get<std::string>() : std::string(word());
}

bool Json::append_numbers(std::vector<double>& numbers) const {
  const char* end = source().data() + source().size();
  const auto is_separator = [](char c) {
    return is_space(c) || c == ',' || c == '[' || c == ']' || c == '"';
  };
  for (const char* at = source().data(); (at = std::find_if_not(at, end, is_separator)) != end;) {
    double number = 0;
    at = read_decimal(at, end, number);
    if (!at || (at != end && !is_separator(*at))) return false;
    numbers.push_back(number);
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
