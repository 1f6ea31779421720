#pragma once
#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/decimal.h"

namespace haarrier {

/// A blank or an ASCII control character.
inline bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
inline bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return mentions(text, part); });
}
inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// The start of `text`, short and printable enough for a message.
std::string excerpt(std::string_view text);

/// "1 image", "2 images". Without `plural`, it adds an s.
std::string counted(size_t count, std::string_view singular, std::string_view plural = {});

/// Removes the first word from `text` and returns it; empty at the end.
std::string_view take_word(std::string_view& text);
/// Splits at LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);
/// std::count_if, but in bytes as far as they can count, which makes it many times faster in vectors.
template <typename Test>
size_t count_bytes(std::string_view text, const Test& test) {
  constexpr size_t kPiece = 240;
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += kPiece) {
    unsigned char in_piece = 0;
    for (const char c : text.substr(at, kPiece)) in_piece += test(c);
    count += in_piece;
  }
  return count;
}
size_t count_line_feeds(std::string_view text);
/// The number of the line, from 1, that holds `position`.
int line_at(std::string_view text, const char* position);

bool is_utf8(std::string_view text);

/// Drops a byte-order mark, and converts to UTF-8 if it announces UTF-16.
std::string to_utf8(std::string bytes);

/// Throws Error if `bytes` are empty, or are what a failed download leaves: a web page or a Git LFS
/// pointer. `expected` is what should have been there, such as "a cascade".
void refuse_placeholder(std::string_view bytes, std::string_view expected);

}  // namespace haarrier
