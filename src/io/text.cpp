#include "io/text.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <bit>

#include "haarrier/error.h"

namespace haarrier {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 40;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(shown.begin(), shown.end(), is_space, ' ');
  return text.size() > kLongest ? shown + "..." : shown;
}

std::string counted(size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

std::string_view take_word(std::string_view& text) {
  const auto begin = std::find_if_not(text.begin(), text.end(), is_space);
  const auto end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.emplace_back(text.begin(), std::find_if(text.begin(), text.end(), is_line_end));
    text.remove_prefix(lines.back().size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

size_t count_line_feeds(std::string_view text) {
  return count_bytes(text, [](char c) { return c == '\n'; });
}

int line_at(std::string_view text, const char* position) {
  return 1 + static_cast<int>(count_line_feeds({text.data(), position}));
}

bool is_utf8(std::string_view text) {
  int owed = 0;
  for (const unsigned char c : text) {
    const int ones = std::countl_one(c);
    if ((ones == 1) != (owed > 0) || ones > 4) return false;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
  }
  return owed == 0;
}

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left > 0) throw Error("", "starts as UTF-16 text, but cannot be read as that", "save it as UTF-8");
  text.resize(text.size() - out_left);
  return text;
}

void refuse_placeholder(std::string_view bytes, std::string_view expected) {
  if (mentions(bytes.substr(0, 64), "<opencv_storage")) return;
  const std::string_view start = trim(bytes).substr(0, 512);
  if (bytes.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw Error("", fmt::format("is empty, not {}", expected), "create, copy or download it again");
  }
  if (start.starts_with("version https://git-lfs")) {
    throw Error("", fmt::format("is a Git LFS pointer, not {} itself", expected),
                "run `git lfs pull` in its repository, or download the raw file");
  }
  if (start.starts_with('<') && mentions_any(lower_case(start), {"<!doctype html", "<html"})) {
    throw Error("", fmt::format("is an HTML web page, not {}", expected),
                "download the raw file (on GitHub, with the Raw button), not the page that shows it");
  }
}

}  // namespace haarrier
