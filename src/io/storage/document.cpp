#include "io/storage/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "io/file.h"
#include "io/storage/builder.h"
#include "io/storage/gzip.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr size_t kLargestText = size_t{512} << 20;
constexpr const char* kRestore = "restore the file from its source, or undo the edit at that line";

bool is_separator(char c) { return is_space(c) || c == ','; }

// Other programs drop YAML's first line, or put comments above it.
bool is_yaml_or_json(std::string_view text) {
  const auto holds = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  return text.starts_with('{') || text.starts_with("%YAML") || holds("stages:") || holds("\"stages\"");
}

/// The spellings that std::from_chars does not take, or takes otherwise.
std::optional<double> parse_rare_number(std::string_view word) {
  const double sign = word.starts_with('-') ? -1 : 1;
  const std::string rest = lower_case(word.substr(word.starts_with('-') || word.starts_with('+')));
  if (rest == ".inf") return sign * std::numeric_limits<double>::infinity();
  if (rest == ".nan") return std::numeric_limits<double>::quiet_NaN();
  const bool hex = rest.starts_with("0x");
  const bool octal = rest.starts_with('0') && std::all_of(rest.begin(), rest.end(), is_digit);
  if (!hex && !octal) return parse_decimal(word);
  uint32_t value = 0;
  const char* end = rest.data() + rest.size();
  const std::from_chars_result result =
      std::from_chars(rest.data() + (hex ? 2 : 0), end, value, hex ? 16 : 8);
  return result.ec == std::errc() && result.ptr == end ? std::optional(sign * value) : std::nullopt;
}

}  // namespace

Document::Document(std::string bytes, std::string_view name) : name_(name) {
  naming_file(name, [&] {
    text_ = to_utf8(is_gzip(bytes) ? gunzip(bytes, kLargestText) : std::move(bytes));
    check_size(text_.size());
    refuse_placeholder(text_, "a cascade");
  });
  elements_.reserve(std::min(text_.size() / 16, DocumentBuilder::kMostElements));
  DocumentBuilder builder(*this);
  const std::string_view start = trim(text_);
  if (start.starts_with('<')) {
    parse_xml(builder);
  } else if (is_yaml_or_json(start)) {
    if (text_.find('\n') == std::string::npos) std::replace(text_.begin(), text_.end(), '\r', '\n');
    parse_yaml_or_json(builder);
  } else {
    throw Error(name_, "is not a cascade: it starts like no XML, YAML or JSON file",
                "give the cascade, such as cascade.xml, and check the order of the arguments");
  }
}

void Document::check_size(uintmax_t bytes) {
  if (bytes > kLargestText)
    throw Error("", "is larger than the limit of 512 MB", "check that it is a cascade");
}

std::string Document::read(const std::filesystem::path& path) {
  if (is_file(path)) naming_file(path.native(), [&] { check_size(std::filesystem::file_size(path)); });
  return read_file(path);
}

Value Document::first_entry() const { return Value(this, 0).nth(0); }

void Document::fail(const char* position, std::string cause, std::string fix) const {
  throw Error(fmt::format("{}:{}", name_, line_at(text_, position)), std::move(cause), std::move(fix));
}

void DocumentBuilder::fail(const char* position, std::string cause) const {
  if (trim(std::string_view(text()).substr(position - text().data())).empty()) {
    document_.fail(position, "the file is cut off", "copy or download it again");
  }
  document_.fail(position, std::move(cause), kRestore);
}

void DocumentBuilder::fail_as_too_large() const {
  throw Error(document_.name_,
              fmt::format("holds more than the limit of {} million entries", kMostElements / 1'000'000),
              "check that it is a cascade");
}

Value Value::required(std::string_view key) const {
  const Value child = (*this)[key];
  if (!child) fail_as_damaged(fmt::format("\"{}\" is missing", key));
  return child;
}

Value Value::nth(size_t index) const {
  for (const Value child : *this) {
    if (index-- == 0) return child;
  }
  return *this;
}

size_t Value::size() const {
  size_t count = 0;
  for (Iterator child = begin(); child != end(); ++child) ++count;
  return count;
}

bool Value::starts_with(Value other) const {
  if (!*this || !other) return false;
  const uint32_t count = other.element().end - other.index_;
  if (count > element().end - index_) return false;
  for (uint32_t i = 1; i < count; ++i) {
    const Document::Element& ours = document_->elements_[index_ + i];
    const Document::Element& theirs = other.document_->elements_[other.index_ + i];
    if (ours.end - index_ != theirs.end - other.index_ ||
        document_->view(ours.key) != other.document_->view(theirs.key) ||
        document_->view(ours.text) != other.document_->view(theirs.text))
      return false;
  }
  return true;
}

std::string_view Value::word() const {
  const std::string_view word = *this ? trim(text()) : "";
  const bool quoted = word.size() >= 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0];
  return quoted ? word.substr(1, word.size() - 2) : word;
}

double Value::number(double if_absent) const {
  if (!*this) return if_absent;
  const std::string_view digits = word();
  if (digits.empty()) fail_as_damaged("a number is missing");
  const char* position = digits.data();
  const char* end = position + digits.size();
  const double value = take_number(position, end);
  if (position != end) fail_as_damaged(fmt::format("\"{}\" is not one number", excerpt(digits)));
  return value;
}

int Value::integer(int if_absent) const { return to_integer(number(if_absent)); }

void Value::numbers(std::vector<double>& list) const {
  list.clear();
  append_numbers(list);
  for (const Value child : *this) child.append_numbers(list);
}

void Value::append_numbers(std::vector<double>& list) const {
  const char* position = text().data();
  const char* end = position + text().size();
  while ((position = std::find_if_not(position, end, is_separator)) != end) {
    list.push_back(take_number(position, end));
  }
}

double Value::take_number(const char*& position, const char* end) const {
  const char* start = position;
  const auto ends_word = [&](const char* at) { return at == end || is_separator(*at); };

  // Most numbers are small and whole, such as 12 or -1., and quicker to read here.
  const bool negative = *start == '-';
  const char* digits = start + negative;
  uint64_t whole = 0;
  for (position = digits; position != end && is_digit(*position); ++position) {
    whole = 10 * whole + (*position - '0');
  }
  const ptrdiff_t count = position - digits;
  if (count == 1 || (count > 1 && count < 16 && *digits != '0')) {
    if (position != end && *position == '.') ++position;
    auto value = static_cast<double>(static_cast<int64_t>(whole));
    if (ends_word(position)) return negative ? -value : value;
    const std::from_chars_result real = std::from_chars(start, end, value);
    position = real.ptr;
    if (real.ec == std::errc() && ends_word(position)) return value;
  }

  position = std::find_if(start, end, is_separator);
  const std::string_view word(start, position);
  const std::optional<double> value = parse_rare_number(word);
  if (!value) document_->fail(start, fmt::format("\"{}\" is not a number", excerpt(word)), kRestore);
  return *value;
}

void Value::fail(std::string cause, std::string fix) const {
  document_->fail(document_->view(element().key).data(), std::move(cause), std::move(fix));
}

void Value::fail_as_damaged(std::string cause) const { fail(std::move(cause), kRestore); }

int to_integer(double number) {
  // What is far out of range stays so, for validation to refuse.
  if (!(std::abs(number) < 0x1p32)) return std::numeric_limits<int>::min();
  return static_cast<int>(std::llrint(number));
}

}  // namespace haarrier
