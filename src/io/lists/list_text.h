#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace haarrier {

/// A list's or annotation file's text, in UTF-8. Throws Error if it is binary, above the limit, or what a
/// failed download leaves in place of `expected`. Only with `may_be_empty` is an empty file taken.
std::string read_list_text(const std::filesystem::path& path, std::string_view expected,
                           bool may_be_empty = false);

/// Turns rising offsets into line numbers, in one pass over the text.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}
  int line_at(size_t offset);

 private:
  std::string_view text_;
  size_t offset_ = 0;
  int line_ = 1;
};

/// "file:line".
std::string place(const std::filesystem::path& file, int line);

}  // namespace haarrier
