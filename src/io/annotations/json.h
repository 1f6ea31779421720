#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/storage/document.h"

namespace haarrier {

/// Any JSON text, read by the cascades' parser: it leaves numbers as text until they are asked for, and the
/// outlines that fill a COCO file never are.
class JsonText {
 public:
  /// Throws Error, with `name` and the line, if it is damaged or nested too deep.
  JsonText(std::string_view text, std::string_view name);
  Value root() const { return document_.first_entry(); }

 private:
  Document document_;
};

/// A scalar with its escapes resolved; empty if it is absent or null.
std::string text_of(Value value);

/// Appends the numbers of a scalar, a list or lists of lists. False if there is anything else among them.
bool append_numbers(Value value, std::vector<double>& numbers);

/// `text` as a JSON string. Throws Error unless it is UTF-8.
std::string json_string(const std::string& text);

}  // namespace haarrier
