#include "io/cascade/stage_links.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/rewrite.h"

namespace haarrier {
namespace {

/// Follows each family of siblings from its first stage. The parents are known to be earlier stages.
std::optional<Fault> mark_reachable(const std::vector<StageLinks>& links, std::vector<bool>& reached) {
  const int count = static_cast<int>(links.size());
  std::vector<bool> has_first_child(count + 1);
  for (int first = 0; first < count; ++first) {
    const int parent = links[first].parent;
    if (has_first_child[parent + 1] || (parent >= 0 && !reached[parent])) continue;
    has_first_child[parent + 1] = true;
    for (int stage = first; stage != -1; stage = links[stage].next) {
      reached[stage] = true;
      const int next = links[stage].next;
      if (next != -1 && (next < 0 || next >= count || reached[next] || links[next].parent != parent)) {
        return Fault{fmt::format("its next is {}, which is not a further stage of the same parent", next),
                     stage};
      }
    }
  }
  return std::nullopt;
}

void keep_stages(Cascade& cascade, const std::vector<bool>& wanted) {
  std::vector<Stage> kept;
  std::vector<int> new_index(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i]) continue;
    new_index[i] = static_cast<int>(kept.size());
    Stage& stage = kept.emplace_back(std::move(cascade.stages[i]));
    if (stage.parent >= 0) stage.parent = new_index[stage.parent];
  }
  cascade.stages = std::move(kept);
}

}  // namespace

std::vector<StageLinks> stage_links(const Cascade& cascade) {
  std::vector<StageLinks> links(cascade.stages.size());
  std::vector<int> later_child(links.size() + 1, -1);
  for (int i = static_cast<int>(links.size()) - 1; i >= 0; --i) {
    const int parent = cascade.stages[i].parent;
    links[i] = {parent, later_child[parent + 1]};
    later_child[parent + 1] = i;
  }
  return links;
}

std::optional<Fault> link_stages(Cascade& cascade, const std::vector<StageLinks>& links) {
  const bool branches =
      std::any_of(links.begin(), links.end(), [](StageLinks own) { return own.next != -1; });
  for (int i = 0; i < std::ssize(links); ++i) cascade.stages[i].parent = branches ? links[i].parent : i - 1;
  if (auto fault = find_fault(cascade)) return fault;
  if (branches) {
    std::vector<bool> reached(links.size());
    if (auto fault = mark_reachable(links, reached)) return fault;
    keep_stages(cascade, reached);
  }
  if (fold_chains(cascade) || branches) drop_unused_features(cascade);
  return std::nullopt;
}

}  // namespace haarrier
