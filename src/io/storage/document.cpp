#include "io/storage/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "io/bytes.h"
#include "io/file.h"
#include "io/storage/builder.h"
#include "io/storage/gzip.h"
#include "io/storage/repeats.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr SizeLimit kLargestText = {size_t{512} << 20, "512 MB", "check that it is a cascade"};
constexpr const char* kRestore = "restore the file from its source, or undo the edit at that line";

bool is_separator(char c) { return is_space(c) || c == ','; }

// Other programs drop YAML's first line, or put comments above it.
bool is_yaml_or_json(std::string_view text) {
  return text.starts_with('{') || text.starts_with("%YAML") || mentions_any(text, {"stages:", "\"stages\""});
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

/// Takes integers of up to three digits that a blank follows. A refiner has 200,000, of unforeseeable sign
/// and length, so no branch here depends on those.
const char* take_small_integers(const char* at, const char* end, std::vector<double>& list) {
  for (at = std::find_if_not(at, end, is_separator); end - at >= 5;) {
    const int negative = *at == '-';
    const uint32_t digits = load_little_endian(unsigned_data({at + negative, 4}), 4) ^ 0x30303030;
    const uint32_t others = (digits | (digits + 0x06060606)) & 0xF0F0F0F0;
    const int count = std::countr_zero(others) / 8;
    const bool may_be_octal = (count > 1) & ((digits & 0xFF) == 0);
    if (count == 0 || count == 4 || may_be_octal || at[negative + count] != ' ') break;
    const uint32_t aligned = digits << (32 - 8 * count);
    const uint32_t size = 100 * (aligned >> 8 & 0xFF) + 10 * (aligned >> 16 & 0xFF) + (aligned >> 24);
    list.push_back((1.0 - 2 * negative) * size);
    at += negative + count + 1;
  }
  return at;
}

}  // namespace

Document::Document(std::string bytes, std::string_view name) : name_(name) {
  naming_file(name, [&] {
    text_ = to_utf8(is_gzip(bytes) ? gunzip(bytes, kLargestText.bytes) : std::move(bytes));
    kLargestText.check(text_.size(), name_);
    refuse_placeholder(text_, "a cascade");
  });
  if (trim(text_).starts_with('<')) shorten_repeated_trees(text_);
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

std::string Document::read(const std::filesystem::path& path) { return read_file(path, kLargestText); }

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
  while ((position = std::find_if_not(take_small_integers(position, end, list), end, is_separator)) != end) {
    list.push_back(take_number(position, end));
  }
}

double Value::take_number(const char*& position, const char* end) const {
  const char* start = position;
  const char* digits = start + (*start == '-');
  const bool starts_with_digit = digits != end && is_digit(*digits);
  const bool may_be_octal = end - digits > 1 && digits[0] == '0' && is_digit(digits[1]);
  if (double value = 0; starts_with_digit && !may_be_octal) {
    position = read_decimal(start, end, value);
    if (position && (position == end || is_separator(*position))) return value;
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
