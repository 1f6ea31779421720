#include "detect/group_score.h"

#include <cmath>
#include <numeric>

#include "detect/box_index.h"

namespace haarrier {
namespace {

constexpr double kSameObject = 0.5;  // Windows that overlap a box this much (IoU) vote for it.
constexpr double kDuplicate = 0.3;   // Of two results that overlap this much, the weaker goes ...
constexpr double kNested = 0.7;      // ... also if this share of the smaller lies within the other.

double longer_side(const Rect& box) { return std::max(box.width, box.height); }

class Merger {
 public:
  void merge(std::span<const Detection> windows, std::vector<Detection>& merged) {
    windows_ = windows;
    index_.build(windows.size(), [&](size_t i) { return windows[i].box; });
    order_by_score(windows);
    taken_.assign(windows.size(), false);
    peaks_.clear();
    for (const uint32_t seed : order_) {
      // The strongest window is seldom the middle of its crowd, so the vote is taken again around the mean.
      if (!taken_[seed]) peaks_.push_back(vote(vote(windows[seed])));
    }
    keep_distinct(merged);
  }

 private:
  void order_by_score(std::span<const Detection> items) {
    order_.resize(items.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [&](uint32_t a, uint32_t b) {
      return items[a].score != items[b].score ? items[a].score > items[b].score : a < b;
    });
  }

  // The windows that overlap `around`, averaged by their evidence.
  Detection vote(const Detection& around) {
    const double side = longer_side(around.box);
    Detection result{.weight = -std::numeric_limits<double>::infinity()};
    Box sum;
    index_.for_each_near(
        around.box, side * std::sqrt(kSameObject) - 1, side / std::sqrt(kSameObject) + 1, [&](size_t i) {
          const Detection& window = windows_[i];
          const double shared = intersect(window.box, around.box).area();
          if (shared * (1 + kSameObject) < kSameObject * (window.box.area() + around.box.area())) return;
          taken_[i] = true;
          sum = {sum.x + window.score * window.box.x, sum.y + window.score * window.box.y,
                 sum.width + window.score * window.box.width, sum.height + window.score * window.box.height};
          result.score += window.score;
          result.weight = std::max(result.weight, window.weight);
          ++result.neighbors;
        });
    if (result.neighbors == 0) return around;
    const auto mean = [&](double total) { return static_cast<int>(std::lrint(total / result.score)); };
    result.box = {mean(sum.x), mean(sum.y), mean(sum.width), mean(sum.height)};
    return result;
  }

  void keep_distinct(std::vector<Detection>& merged) {
    index_.build(peaks_.size(), [&](size_t i) { return peaks_[i].box; });
    order_by_score(peaks_);
    taken_.assign(peaks_.size(), false);
    merged.clear();
    for (const uint32_t best : order_) {
      if (taken_[best]) continue;
      const Rect& box = merged.emplace_back(peaks_[best]).box;
      index_.for_each_near(box, longer_side(box) / 16, INFINITY, [&](size_t i) {
        const Rect& other = peaks_[i].box;
        if (iou(box, other) > kDuplicate ||
            intersect(box, other).area() > kNested * std::min(box.area(), other.area())) {
          taken_[i] = true;
        }
      });
    }
  }

  std::span<const Detection> windows_;
  BoxIndex index_;
  std::vector<uint32_t> order_;
  std::vector<uint8_t> taken_;
  std::vector<Detection> peaks_;
};

}  // namespace

void group_by_score(std::span<const Detection> windows, std::vector<Detection>& merged) {
  thread_local Merger merger;
  merger.merge(windows, merged);
}

}  // namespace haarrier
