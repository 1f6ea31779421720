#include "detect/group_score.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "detect/box_index.h"

namespace haarrier {
namespace {

constexpr double kSameObject = 0.5;  // Windows that overlap a box this much (IoU) vote for it.
constexpr double kDuplicate = 0.3;   // Of two results that overlap this much, the weaker goes ...
constexpr double kNested = 0.7;      // ... also if this share of the smaller lies within the other.

double longer_side(const Rect& box) { return std::max(box.width, box.height); }

// Boxes to be gone through from the best score down, each of which may strike out others.
struct Agenda {
  BoxIndex index;
  std::vector<uint32_t> order;
  std::vector<uint8_t> struck;

  static Agenda& for_boxes(std::span<const Detection> items) {
    thread_local Agenda agenda;
    agenda.index.build(items.size(), [&](size_t i) { return items[i].box; });
    agenda.struck.assign(items.size(), false);
    agenda.order.resize(items.size());
    std::iota(agenda.order.begin(), agenda.order.end(), 0);
    std::sort(agenda.order.begin(), agenda.order.end(), [&](uint32_t a, uint32_t b) {
      return items[a].score != items[b].score ? items[a].score > items[b].score : a < b;
    });
    return agenda;
  }
};

// The windows that overlap `around`, averaged by their evidence.
Detection vote(std::span<const Detection> windows, const Detection& around, Agenda& agenda) {
  const double side = longer_side(around.box);
  Detection result{.weight = -std::numeric_limits<double>::infinity()};
  Box sum;
  agenda.index.for_each_near(
      around.box, side * std::sqrt(kSameObject) - 1, side / std::sqrt(kSameObject) + 1, [&](size_t i) {
        const Detection& window = windows[i];
        const double shared = intersect(window.box, around.box).area();
        if (shared * (1 + kSameObject) < kSameObject * (window.box.area() + around.box.area())) return;
        agenda.struck[i] = true;
        sum = {sum.x + window.score * window.box.x, sum.y + window.score * window.box.y,
               sum.width + window.score * window.box.width, sum.height + window.score * window.box.height};
        result.score += window.score;
        result.weight = std::max(result.weight, window.weight);
        ++result.neighbors;
      });
  if (result.neighbors == 0) return around;
  result.box = to_rect(
      {sum.x / result.score, sum.y / result.score, sum.width / result.score, sum.height / result.score});
  return result;
}

}  // namespace

void merge_windows(std::span<const Detection> windows, std::vector<Detection>& peaks) {
  Agenda& agenda = Agenda::for_boxes(windows);
  peaks.clear();
  for (const uint32_t seed : agenda.order) {
    // The strongest window is seldom the middle of its crowd, so the vote is taken again around the mean.
    if (!agenda.struck[seed]) peaks.push_back(vote(windows, vote(windows, windows[seed], agenda), agenda));
  }
}

void keep_distinct(std::vector<Detection>& found, void (*absorb)(Detection&, const Detection&)) {
  thread_local std::vector<Detection> all;
  all = found;
  Agenda& agenda = Agenda::for_boxes(all);
  found.clear();
  for (const uint32_t best : agenda.order) {
    if (std::exchange(agenda.struck[best], true)) continue;
    Detection& kept = found.emplace_back(all[best]);
    const Rect box = kept.box;
    agenda.index.for_each_near(box, longer_side(box) / 16, INFINITY, [&](size_t i) {
      const Rect& other = all[i].box;
      if (agenda.struck[i] || (iou(box, other) <= kDuplicate &&
                               intersect(box, other).area() <= kNested * std::min(box.area(), other.area())))
        return;
      agenda.struck[i] = true;
      if (absorb) absorb(kept, all[i]);
    });
  }
}

}  // namespace haarrier
