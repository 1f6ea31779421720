#include "train/background_choice.h"

#include <fmt/core.h>

#include <map>

namespace haarrier {
namespace {

// About as many as mining scans, if it takes all the work that it may.
double searchable_pixels(Effort effort) {
  if (effort == Effort::fast) return 0.6e9;
  return effort == Effort::normal ? 2.4e9 : 16e9;
}

}  // namespace

std::optional<std::string> limit_backgrounds(std::vector<LazyScene>& scenes, Effort effort, Random random) {
  std::vector<size_t> order;
  for (size_t i = 0; i < scenes.size(); ++i) {
    if (scenes[i].boxes.empty()) order.push_back(i);
  }
  random.shuffle(order);
  std::map<std::string, size_t> counts;
  std::vector<size_t> rank_in_folder(scenes.size());
  for (const size_t i : order) rank_in_folder[i] = counts[scenes[i].file->path.parent_path()]++;
  std::ranges::stable_sort(order, {}, [&](size_t i) { return rank_in_folder[i]; });

  size_t used = 0;
  for (double room = searchable_pixels(effort); used < order.size() && room > 0; ++used)
    room -= scenes[order[used]].pixels();
  if (used == order.size()) return {};
  for (const size_t i : std::span(order).subspan(used)) scenes[i].file = nullptr;
  std::erase_if(scenes, [](const LazyScene& scene) { return scene.file == nullptr; });
  scenes.shrink_to_fit();
  return fmt::format(
      "{} backgrounds are more than this effort can search: it takes {} at random, from every folder alike",
      order.size(), used);
}

}  // namespace haarrier
