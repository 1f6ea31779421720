// OpenCV's YAML is not the standard one ("%YAML:1.0", "{ x:1 }"), and its JSON, which may hold comments
// and numbers such as "1.", is the bracketed part of it. General parsers are also many times slower.
#include <cstring>
#include <utility>

#include "io/storage/builder.h"
#include "io/text.h"

namespace haarrier {
namespace {

class YamlParser {
 public:
  explicit YamlParser(DocumentBuilder& builder)
      : builder_(builder), at_(builder.text().data()), line_(at_), end_(at_ + builder.text().size()) {}

  void parse() {
    skip_space();
    while (*at_ == '%') {
      at_ += std::strcspn(at_, "\n");
      skip_space();
    }
    if (at_marker("---")) at_ += 3;
    builder_.open_unnamed(at_);
    block_value(-1, false);
    builder_.close();
    skip_space();
    if (!at_document_end()) builder_.fail(at_, "this line is out of place or wrongly indented");
  }

 private:
  ptrdiff_t column() const { return at_ - line_; }
  bool at_marker(const char* marker) const { return column() == 0 && std::strncmp(at_, marker, 3) == 0; }
  bool at_document_end() const { return at_ == end_ || at_marker("...") || at_marker("---"); }
  bool at_item() const { return at_[0] == '-' && is_space(at_[1]); }
  bool at_quote() const { return *at_ == '"' || *at_ == '\''; }

  /// Also skips comments and type tags.
  void skip_space() {
    while (true) {
      while (*at_ == ' ') ++at_;
      if (*at_ == '\n') {
        line_ = ++at_;
      } else if (*at_ == '\r' || *at_ == '\t') {
        ++at_;
      } else if (*at_ == '#' || (at_[0] == '/' && at_[1] == '/')) {
        at_ += std::strcspn(at_, "\n");
      } else if (at_[0] == '/' && at_[1] == '*') {
        const char* close = std::strstr(at_ + 2, "*/");
        at_ = close ? close + 2 : end_;
      } else if (*at_ == '!') {
        while (!is_space(*at_)) ++at_;
      } else {
        return;
      }
    }
  }

  /// With its quotes.
  std::string_view take_quoted() {
    const char* start = at_++;
    for (; *at_ != *start; ++at_) {
      if (*at_ == '\\' && *start == '"') ++at_;
      if (at_ == end_) builder_.fail(at_, "a quotation is not closed");
    }
    return {start, ++at_};
  }

  std::string_view take_until(const char* stops) {
    const char* start = at_;
    at_ += std::strcspn(at_, stops);
    return {start, at_};
  }

  bool at_key() {
    const char* start = at_;
    if (at_quote()) take_quoted();
    take_until(":#\n");
    return *std::exchange(at_, start) == ':';
  }

  void open_key() {
    std::string_view key;
    if (at_quote()) {
      key = take_quoted();
      key = key.substr(1, key.size() - 2);
      skip_space();
    } else {
      key = trim(take_until(":\n"));
    }
    if (*at_ != ':') builder_.fail(at_, "a name and a colon belong here");
    ++at_;
    builder_.open(key);
  }

  /// A list that is a map's value may stand at the same indentation as its key.
  void block_value(ptrdiff_t outer_column, bool in_map) {
    skip_space();
    if (at_document_end() || column() + (in_map && at_item()) <= outer_column) return;
    if (*at_ == '[' || *at_ == '{') return flow_value();
    const bool is_list = at_item();
    if (!is_list && !at_key()) return builder_.add_text(at_quote() ? take_quoted() : take_until("#\n"));

    const ptrdiff_t own_column = column();
    do {
      if (is_list) {
        builder_.open_unnamed(at_++);
      } else {
        open_key();
      }
      block_value(own_column, !is_list);
      builder_.close();
      skip_space();
    } while (column() == own_column && !at_document_end() && at_item() == is_list);
  }

  void flow_value() {
    if (at_quote()) return builder_.add_text(take_quoted());
    if (*at_ != '[' && *at_ != '{') return builder_.add_text(take_until(",]}#/\n"));
    const char close = *at_++ == '[' ? ']' : '}';
    skip_space();
    if (close == ']' && (is_digit(*at_) || *at_ == '-')) take_run_of_numbers();
    while (*at_ != close) {
      if (close == '}') {
        open_key();
        skip_space();
      } else {
        builder_.open_unnamed(at_);
      }
      flow_value();
      builder_.close();
      skip_space();
      if (*at_ == close) break;
      if (*at_ != ',') builder_.fail(at_, "a comma or a closing bracket belongs here");
      ++at_;
      skip_space();
    }
    ++at_;
  }

  /// Keeps a plain list of numbers as one piece of text, as XML does.
  void take_run_of_numbers() {
    const char* start = at_;
    const std::string_view run = take_until("[]{}\"'#/:");
    if (*at_ == ']') {
      builder_.add_text(run);
    } else {
      at_ = start;
    }
  }

  DocumentBuilder& builder_;
  const char* at_;
  const char* line_;
  const char* end_;
};

}  // namespace

void parse_yaml_or_json(DocumentBuilder& builder) { YamlParser(builder).parse(); }

}  // namespace haarrier
