#include "io/storage/repeats.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "io/text.h"

namespace haarrier {
namespace {

constexpr std::string_view kOpen = "<weakClassifiers>";
constexpr std::string_view kClose = "</weakClassifiers>";
constexpr std::string_view kEntryEnd = "</_>";

struct Repeat {
  size_t start = 0;
  size_t size = 0;
  size_t lines = 0;
};

// string_view::find would stop at every "<".
size_t find(std::string_view text, std::string_view part, size_t from) {
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : text.size();
}

// As a comment does. One that is open before the first stage ends among the stages, or hides them all.
bool may_hide_tags(std::string_view text) {
  return mentions_any(text, {"!", "?", "]"}) || find(text, "-->", 0) < text.size();
}

// Whether all that lies between two lists of trees is the end of one stage and the start of the next.
bool leads_to_next_stage(std::string_view between) {
  for (const std::string_view tag : {kClose, kEntryEnd, std::string_view("<_>")}) {
    between = trim(between);
    if (!between.starts_with(tag)) return false;
    between.remove_prefix(tag.size());
  }
  return !mentions(between, "_") && !may_hide_tags(between);
}

std::vector<Repeat> find_repeats(std::string_view xml) {
  std::vector<Repeat> repeats;
  std::string_view before;
  size_t lines = 0;
  for (size_t at = 0, start = 0; (start = find(xml, kOpen, at) + kOpen.size()) < xml.size();) {
    if (at > 0 && !leads_to_next_stage(xml.substr(at, start - at))) break;
    if (!before.empty()) {
      if (!before.ends_with(kEntryEnd) || !xml.substr(start).starts_with(before)) break;
      repeats.push_back({start, before.size(), lines});
    }
    const size_t fresh = start + before.size();
    const size_t end = find(xml, kClose, fresh);
    if (may_hide_tags(xml.substr(fresh, end - fresh))) break;
    lines += count_line_feeds(xml.substr(fresh, end - fresh));
    before = xml.substr(start, end - start);
    at = end;
  }
  return repeats;
}

}  // namespace

void shorten_repeated_trees(std::string& xml) {
  const std::string mark = '<' + std::string(kRepeatedTrees) + "/>";
  char* out = xml.data();
  size_t at = 0;
  const auto keep_until = [&](size_t end) {
    std::memmove(out, &xml[at], end - at);
    out += end - at;
  };
  for (const Repeat& repeat : find_repeats(xml)) {
    if (mark.size() + repeat.lines > repeat.size) continue;
    keep_until(repeat.start);
    out = std::ranges::copy(mark, std::fill_n(out, repeat.lines, '\n')).out;
    at = repeat.start + repeat.size;
  }
  keep_until(xml.size());
  xml.resize(out - xml.data());
}

}  // namespace haarrier
