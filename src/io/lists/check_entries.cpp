#include "io/lists/check_entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "base/parallel.h"
#include "io/image/header.h"
#include "io/listed_image.h"
#include "io/lists/check_boxes.h"
#include "io/lists/frames.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

void read_headers(std::vector<ListEntry>& entries) {
  parallel_for(entries.size(), 0, [&](size_t i) {
    ListEntry& entry = entries[i];
    if (entry.path.empty() || entry.header.size.width > 0) return;
    try {
      entry.header = read_image_header(entry.path);
    } catch (const Error& error) {
      entry.problems.push_back(listed_at(entry.origin, error.problems().front()));
    }
  });
}

void drop_repeats(std::vector<LabelledBox>& objects) {
  // Among a few boxes, comparing each pair's corners is quicker than sorting.
  bool may_repeat = objects.size() > 32;
  for (size_t i = 1; i < objects.size() && !may_repeat; ++i) {
    for (size_t j = 0; j < i; ++j)
      may_repeat |= objects[i].box.x == objects[j].box.x && objects[i].box.y == objects[j].box.y;
  }
  if (!may_repeat) return;
  const auto key = [&](size_t i) {
    const LabelledBox& object = objects[i];
    return std::tie(object.box.x, object.box.y, object.box.width, object.box.height, object.label,
                    object.ignore);
  };
  std::vector<size_t> order(objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return std::pair(key(a), a) < std::pair(key(b), b); });
  for (size_t i = order.size() - 1; i > 0; --i) {
    if (key(order[i]) == key(order[i - 1])) objects[order[i]].box = {};
  }
  std::erase_if(objects, [](const LabelledBox& object) { return object.box.empty(); });
}

/// Moves the objects of each image to its first entry, and returns those entries' numbers.
std::vector<size_t> merge_entries(std::vector<ListEntry>& entries) {
  std::vector<size_t> firsts;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, size_t> places(entries.size(), &memory);
  std::deque<std::string> normalised;
  for (size_t i = 0; i < entries.size(); ++i) {
    ListEntry& entry = entries[i];
    // An image whose boxes were all unreadable must not pass as one that shows nothing.
    if (entry.header.size.width == 0 || (entry.objects.empty() && !entry.problems.empty())) continue;
    const bool is_normal = !mentions(entry.path, "./") && !mentions(entry.path, "//");
    const auto [first, is_new] = places.try_emplace(
        is_normal ? entry.path : normalised.emplace_back(fs::path(entry.path).lexically_normal()), i);
    ListEntry& merged = entries[first->second];
    if (is_new) {
      firsts.push_back(i);
    } else if (!entry.own_file.empty() && !merged.own_file.empty()) {
      entry.problems.push_back(
          {entry.own_file, fmt::format("annotates {}, and so does {}", entry.path, merged.own_file),
           "name the folder of the annotations that you mean, or remove one of the two"});
    } else {
      merged.objects.insert(merged.objects.end(), entry.objects.begin(), entry.objects.end());
    }
  }
  return firsts;
}

}  // namespace

Annotations check_entries(ListFile list) {
  std::vector<ListEntry>& entries = list.entries;
  read_headers(entries);
  move_into_upright_frames(list);

  Annotations checked;
  if (const auto mistake = find_corner_mistake(entries)) checked.problems.push_back(*mistake);
  check_boxes(list);
  const std::vector<size_t> firsts = merge_entries(entries);
  checked.images.resize(firsts.size());
  parallel_for(firsts.size(), 0, [&](size_t i) {
    ListEntry& entry = entries[firsts[i]];
    drop_repeats(entry.objects);
    const bool is_background = entry.is_background && entry.objects.empty();
    checked.images[i] = {std::move(entry.path),   entry.size(), std::move(entry.objects),
                         std::move(entry.origin), nullptr,      is_background};
  });
  for (ListEntry& entry : entries) std::ranges::move(entry.problems, std::back_inserter(checked.problems));
  checked.notes = std::move(list.notes);
  return checked;
}

}  // namespace haarrier
