#include "io/storage/emitter.h"

#include <fmt/format.h>

#include <cmath>

#include "io/text.h"

namespace haarrier {
namespace {

template <typename Real>
std::string shortest(Real value) {
  if (std::isinf(value)) return value > 0 ? ".Inf" : "-.Inf";
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

}  // namespace

std::string spell_real(double value) { return shortest(value); }

std::string spell_real(float value) {
  // Readers go by way of a double, and that second rounding moves a rare float to its neighbour.
  std::string text = shortest(value);
  return static_cast<float>(parse_decimal(text).value_or(value)) == value ? text : shortest<double>(value);
}

Emitter::Emitter(Syntax syntax, std::string_view name, std::string_view type_id) : syntax_(syntax) {
  if (syntax == Syntax::xml) text_ += "<?xml version=\"1.0\"?>\n<opencv_storage>";
  if (syntax == Syntax::yaml) text_ += "%YAML:1.0\n---";
  if (syntax == Syntax::json) text_ += '{';
  levels_.push_back({"opencv_storage", false, false});
  open_map(name);
  if (type_id.empty()) return;
  if (syntax == Syntax::xml) text_.insert(text_.size() - 1, fmt::format(" type_id=\"{}\"", type_id));
  if (syntax == Syntax::yaml) text_ += fmt::format(" !!{}", type_id);
  if (syntax == Syntax::json) put_word("type_id", type_id);
}

void Emitter::start_entry(std::string_view key) {
  Level& level = levels_.back();
  const bool bracketed = syntax_ == Syntax::json || (syntax_ == Syntax::yaml && level.one_line);
  if (bracketed && !level.empty) text_ += level.one_line ? ", " : ",";
  level.empty = false;
  if (!level.one_line) text_.append("\n").append(levels_.size() - 1, ' ');

  if (syntax_ == Syntax::xml) {
    text_.append("<").append(key.empty() ? "_" : key).append(">");
  } else if (key.empty()) {
    if (!bracketed) text_ += "- ";
  } else if (syntax_ == Syntax::json) {
    text_.append("\"").append(key).append("\": ");
  } else {
    text_.append(key).append(": ");
  }
}

void Emitter::end_xml_element(std::string_view key) {
  text_.append("</").append(key.empty() ? "_" : key).append(">");
}

void Emitter::open(std::string_view key, bool is_list, Layout layout) {
  const bool one_line = layout == kOneLine || levels_.back().one_line;
  start_entry(key);
  levels_.push_back({std::string(key), is_list, one_line});
  if (syntax_ == Syntax::xml) return;
  if (syntax_ == Syntax::json || one_line) {
    text_ += is_list ? '[' : '{';
  } else {
    text_.pop_back();  // The blank before a value on the same line.
  }
}

void Emitter::close() {
  const Level& level = levels_.back();
  if (syntax_ == Syntax::xml) {
    end_xml_element(level.key);
  } else if (syntax_ == Syntax::json || level.one_line) {
    text_ += level.is_list ? ']' : '}';
  }
  levels_.pop_back();
}

void Emitter::put_scalar(std::string_view key, std::string_view text) {
  start_entry(key);
  text_ += text;
  if (syntax_ == Syntax::xml) end_xml_element(key);
}

void Emitter::put_word(std::string_view key, std::string_view word) {
  put_scalar(key, syntax_ == Syntax::json ? fmt::format("\"{}\"", word) : std::string(word));
}

void Emitter::add_number(std::string_view text) {
  if (!levels_.back().empty) text_ += syntax_ == Syntax::xml ? " " : ", ";
  levels_.back().empty = false;
  text_ += text;
}

std::string Emitter::finish() {
  while (levels_.size() > 1) close();
  text_ += '\n';
  if (syntax_ != Syntax::yaml) {
    close();
    text_ += '\n';
  }
  return std::move(text_);
}

}  // namespace haarrier
