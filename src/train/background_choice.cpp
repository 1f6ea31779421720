#include "train/background_choice.h"

#include <fmt/format.h>

#include <map>

#include "io/shrinking.h"

namespace haarrier {
namespace {

// About as many as mining scans, if it takes all the work that it may.
double searchable_pixels(Effort effort) {
  if (effort == Effort::fast) return 0.6e9;
  return effort == Effort::normal ? 2.4e9 : 16e9;
}

}  // namespace

Dataset limit_backgrounds(std::span<const AnnotatedImage> images, Effort effort, Random random) {
  std::vector<size_t> order;
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].boxes.empty()) order.push_back(i);
  }
  random.shuffle(order);
  std::map<std::string, size_t> counts;
  std::vector<size_t> rank_in_folder(images.size());
  for (const size_t i : order) rank_in_folder[i] = counts[images[i].path.parent_path()]++;
  std::ranges::stable_sort(order, {}, [&](size_t i) { return rank_in_folder[i]; });

  size_t used = 0;
  for (double room = searchable_pixels(effort); used < order.size() && room > 0; ++used) {
    const Size size = size_for_training(images[order[used]].size, {});
    room -= 1.0 * size.width * size.height;
  }
  std::vector<bool> is_left_out(images.size());
  for (const size_t i : std::span(order).subspan(used)) is_left_out[i] = true;
  Dataset chosen;
  for (size_t i = 0; i < images.size(); ++i) {
    if (!is_left_out[i]) chosen.images.push_back(images[i]);
  }
  if (used < order.size()) {
    chosen.notes.push_back(fmt::format(
        "{} backgrounds are more than this effort can search: it takes {} at random, from every folder alike",
        order.size(), used));
  }
  return chosen;
}

}  // namespace haarrier
