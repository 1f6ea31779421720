#include "detect/group_opencv.h"

#include <cmath>
#include <tuple>

#include "detect/box_index.h"

namespace haarrier {
namespace {

// Clusters are the connected components of "every edge is close". Testing all pairs takes quadratic time,
// so boxes are first strung into runs: same size, same row, each close to the next. Only runs in nearby rows
// are then compared.
class Clusterer {
 public:
  // For each box, the lowest index in its cluster.
  const std::vector<int>& label(std::span<const Detection> windows, double tolerance) {
    tolerance_ = tolerance;
    sort(windows);
    find_runs();
    for (size_t row = 0; row < rows_.size(); ++row) join_nearby_rows(row);

    labels_.resize(windows.size());
    earliest_.assign(runs_.size(), INT32_MAX);
    for_each_member([&](int root, int index) { earliest_[root] = std::min(earliest_[root], index); });
    for_each_member([&](int root, int index) { labels_[index] = earliest_[root]; });
    return labels_;
  }

 private:
  struct Item {
    Rect box;
    int index;
  };
  struct Run {
    int first;  // In order_.
    int end;
    int left;  // The first and the last box's x.
    int right;
    int parent;
  };
  struct Row {
    Size size;
    int y;
    int first_run;
    int end_run;
    int end_of_size = 0;  // The first row of the next size.
  };

  void sort(std::span<const Detection> windows) {
    order_.clear();
    for (const Detection& window : windows) order_.push_back({window.box, static_cast<int>(order_.size())});
    const auto before = [](const Item& a, const Item& b) {
      return std::tie(a.box.width, a.box.height, a.box.y, a.box.x) <
             std::tie(b.box.width, b.box.height, b.box.y, b.box.x);
    };
    if (!std::is_sorted(order_.begin(), order_.end(), before))
      std::sort(order_.begin(), order_.end(), before);
  }

  // How far apart the edges of two boxes may be, if `a` is no wider.
  int reach(Size a, Size b) const {
    return static_cast<int>(
        std::min(tolerance_ * (1.0 * a.width + std::min(a.height, b.height)) * 0.5, 0x1p29));
  }

  void find_runs() {
    runs_.clear();
    rows_.clear();
    for (int i = 0; i < static_cast<int>(order_.size()); ++i) {
      const Rect& box = order_[i].box;
      const Size size{box.width, box.height};
      const int run = static_cast<int>(runs_.size());
      const bool new_row = rows_.empty() || rows_.back().size != size || rows_.back().y != box.y;
      if (new_row) rows_.push_back({size, box.y, run, run});
      if (new_row || box.x - runs_.back().right > reach(size, size)) {
        runs_.push_back({i, i, box.x, box.x, run});
        ++rows_.back().end_run;
      }
      ++runs_.back().end;
      runs_.back().right = box.x;
    }
    for (int count = static_cast<int>(rows_.size()), i = count - 1; i >= 0; --i)
      rows_[i].end_of_size =
          i + 1 < count && rows_[i + 1].size == rows_[i].size ? rows_[i + 1].end_of_size : i + 1;
  }

  void join_nearby_rows(size_t index) {
    const Row& row = rows_[index];
    const int widest = row.size.width + 2 * reach(row.size, row.size);
    for (auto other = rows_.begin() + index + 1; other != rows_.end() && other->size.width <= widest;) {
      const Size size = other->size;
      const int limit = reach(row.size, size);
      const int taller = size.height - row.size.height;
      const int wider = size.width - row.size.width;
      const int top = row.y - limit + std::max(0, -taller);
      const int bottom = row.y + limit - std::max(0, taller);
      const auto end = rows_.begin() + other->end_of_size;
      if (top <= bottom && wider <= 2 * limit) {
        other = std::partition_point(other, end, [&](const Row& r) { return r.y < top; });
        for (; other != end && other->y <= bottom; ++other) join_rows(row, *other, -limit, limit - wider);
      }
      other = end;
    }
  }

  // Joins the runs that hold a pair of boxes with `least <= b.x - a.x <= most`.
  void join_rows(const Row& a_row, const Row& b_row, int least, int most) {
    int first_b = b_row.first_run;
    for (int a = a_row.first_run; a < a_row.end_run; ++a) {
      while (first_b < b_row.end_run && runs_[first_b].right < runs_[a].left + least) ++first_b;
      for (int b = first_b; b < b_row.end_run && runs_[b].left <= runs_[a].right + most; ++b) {
        const int a_root = root_of(a);
        const int b_root = root_of(b);
        if (a_root != b_root && have_pair(runs_[a], runs_[b], least, most)) {
          runs_[std::max(a_root, b_root)].parent = std::min(a_root, b_root);
        }
      }
    }
  }

  bool have_pair(const Run& a, const Run& b, int least, int most) const {
    for (int i = a.first, j = b.first; i < a.end && j < b.end;) {
      const int offset = order_[j].box.x - order_[i].box.x;
      if (offset >= least && offset <= most) return true;
      ++(offset < least ? j : i);
    }
    return false;
  }

  int root_of(int run) {
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
  }

  template <typename Visit>
  void for_each_member(const Visit& visit) {
    for (int run = 0; run < static_cast<int>(runs_.size()); ++run) {
      const int root = root_of(run);
      for (int i = runs_[run].first; i < runs_[run].end; ++i) visit(root, order_[i].index);
    }
  }

  double tolerance_ = 0;
  std::vector<Item> order_;
  std::vector<Run> runs_;
  std::vector<Row> rows_;
  std::vector<int> earliest_;
  std::vector<int> labels_;
};

void average_clusters(std::span<const Detection> windows, std::span<const int> labels, int min_neighbors,
                      std::vector<Detection>& clusters) {
  struct Total {
    Rectangle<int64_t> box;
    Detection cluster;
  };
  thread_local std::vector<Total> totals;
  thread_local std::vector<size_t> total_of;
  totals.clear();
  total_of.resize(windows.size());
  for (size_t i = 0; i < windows.size(); ++i) {
    const Detection& window = windows[i];
    if (static_cast<size_t>(labels[i]) == i) {
      total_of[i] = totals.size();
      totals.push_back({{}, {.weight = window.weight}});
    }
    auto& [box, cluster] = totals[total_of[labels[i]]];
    box = {box.x + window.box.x, box.y + window.box.y, box.width + window.box.width,
           box.height + window.box.height};
    cluster.score += window.score;
    cluster.weight = std::max(cluster.weight, window.weight);
    ++cluster.neighbors;
  }
  clusters.clear();
  for (Total& total : totals) {
    if (total.cluster.neighbors <= min_neighbors) continue;
    // OpenCV multiplies by the reciprocal, which can round another way than dividing.
    const float share = 1.0F / static_cast<float>(total.cluster.neighbors);
    const auto mean = [&](int64_t sum) {
      return static_cast<int>(std::lrintf(static_cast<float>(sum) * share));
    };
    total.cluster.box = {mean(total.box.x), mean(total.box.y), mean(total.box.width), mean(total.box.height)};
    clusters.push_back(total.cluster);
  }
}

void drop_nested(double tolerance, std::vector<Detection>& clusters) {
  const auto grown = [&](size_t i) {
    const Rect& box = clusters[i].box;
    const auto across = static_cast<int>(std::lrint(box.width * tolerance));
    const auto down = static_cast<int>(std::lrint(box.height * tolerance));
    return Rect{box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
  };
  thread_local BoxIndex index;
  thread_local std::vector<Detection> kept;
  index.build(clusters.size(), grown);
  kept.clear();
  for (size_t i = 0; i < clusters.size(); ++i) {
    const Detection& inner = clusters[i];
    const Rect& box = inner.box;
    bool nested = false;
    index.for_each_near({box.x, box.y, 0, 0}, std::max(box.width, box.height), INFINITY, [&](size_t j) {
      if (nested || j == i || (inner.neighbors >= 3 && clusters[j].neighbors <= std::max(3, inner.neighbors)))
        return;
      const Rect outer = grown(j);
      nested = box.x >= outer.x && box.y >= outer.y && box.right() <= outer.right() &&
               box.bottom() <= outer.bottom();
    });
    if (!nested) kept.push_back(inner);
  }
  clusters = kept;
}

}  // namespace

void group_like_opencv(std::span<const Detection> windows, int min_neighbors, double tolerance,
                       std::vector<Detection>& clusters) {
  if (min_neighbors <= 0) {
    clusters.assign(windows.begin(), windows.end());
    return;
  }
  thread_local Clusterer clusterer;
  average_clusters(windows, clusterer.label(windows, tolerance), min_neighbors, clusters);
  drop_nested(tolerance, clusters);
}

}  // namespace haarrier
