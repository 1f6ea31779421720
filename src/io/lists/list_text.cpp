#include "io/lists/list_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/file.h"
#include "io/text.h"

namespace haarrier {
namespace {

// Each takes more memory when parsed than it does in the file. JSON's parser has a limit of its own.
void refuse_too_many_pieces(std::string_view text) {
  constexpr size_t kMostPieces = 50'000'000;
  if (text.size() <= kMostPieces || trim(text).starts_with('{') || trim(text).starts_with('[')) return;
  const auto starts_piece = [](char c) {
    return (static_cast<unsigned char>(c) < ' ') | (c == '<') | (c == ',') | (c == ';') | (c == '|');
  };
  if (count_bytes(text, starts_piece) <= kMostPieces) return;
  throw Error("", "holds more than the limit of 50 million lines, cells or tags",
              "check that it is the right file, or take a part of it");
}

}  // namespace

std::string read_list_text(const std::filesystem::path& path, std::string_view expected, bool may_be_empty) {
  constexpr SizeLimit kLargest = {500 << 20, "500 MB for a list or annotation file",
                                  "check that it is the right file, or take a part of it"};
  return naming_file(path.native(), [&] {
    std::string text = to_utf8(read_file(path, kLargest));
    if (!may_be_empty || !trim(text).empty()) refuse_placeholder(text, expected);
    if (text.starts_with("PK\3\4")) {
      throw Error("", fmt::format("is a ZIP archive or a workbook, not {}", expected),
                  "unpack an archive and name its folder; save a workbook as CSV");
    }
    if (text.find('\0') != std::string::npos) {
      throw Error("", "is not a text file",
                  fmt::format("give {}; unpack it first if it is packed", expected));
    }
    refuse_too_many_pieces(text);
    return text;
  });
}

int LineCounter::line_at(size_t offset) {
  offset = std::min(offset, text_.size());
  if (offset < offset_) return line_;
  line_ += static_cast<int>(count_line_feeds(text_.substr(offset_, offset - offset_)));
  offset_ = offset;
  return line_;
}

std::string place(const std::filesystem::path& file, int line) {
  const fmt::format_int number(line);
  std::string text;
  text.reserve(file.native().size() + 1 + number.size());
  text.append(file.native()).append(":").append(number.data(), number.size());
  return text;
}

}  // namespace haarrier
