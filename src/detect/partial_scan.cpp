#include "detect/partial_scan.h"

#include "base/parallel.h"

namespace haarrier {
namespace {

// As shares of a window's side: how far around a place must have been scanned, and how far is scanned if it
// was not.
constexpr double kNeighborhood = 0.08;
constexpr double kReach = 0.18;

struct Job {
  int layer;
  Rect area;
  std::vector<Window> found;
};

Rect around_both(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

}  // namespace

PartialScan::PartialScan(const PreparedCascade& prepared, GrayView image, const DetectOptions& options,
                         std::span<const Layer> layers)
    : prepared_(prepared),
      image_(image),
      options_(options),
      window_(prepared.cascade.window),
      layers_(layers),
      areas_(layers.size()) {}

void PartialScan::ask_around(const Box& box, int spread, int step) {
  if (layers_.empty()) return;
  const double size = std::sqrt(box.area() / window_.width / window_.height);
  const double levels = std::log(size / layers_[0].scale) / std::log(options_.scale_factor);
  const int nearest = std::clamp(static_cast<int>(std::lrint(levels)), 0, layer_count() - 1);
  for (int i = std::max(nearest - spread, 0); i <= std::min(nearest + spread, layer_count() - 1); ++i) {
    if (layers_[i].level % step != 0) continue;
    const Rect needed = area_around(i, box, kNeighborhood);
    const auto holds_it = [&](const Rect& area) { return intersect(area, needed) == needed; };
    if (!needed.empty() && std::ranges::none_of(areas_[i].done, holds_it) &&
        std::ranges::none_of(areas_[i].asked, holds_it))
      ask(i, area_around(i, box, kReach));
  }
}

std::span<const Window> PartialScan::run() {
  std::vector<Job> jobs;
  for (int i = 0; i < layer_count(); ++i) {
    for (const Rect& area : areas_[i].asked) {
      const int rows = round_up(divide_up(area.height, divide_up(area.height, prepared_.layout.rows)), 4);
      for (int top = area.y; top < area.bottom(); top += rows)
        jobs.push_back({i, intersect(area, {area.x, top, area.width, rows})});
      areas_[i].done.push_back(area);
    }
    areas_[i].asked.clear();
  }
  parallel_for(jobs.size(), options_.threads, [&](size_t i) {
    Job& job = jobs[i];
    Scan scan{&prepared_, layers_[job.layer], &job.found};
    scan.layer.positions.width = job.area.right();
    scan_rows(image_, options_.mask, {&scan, 1}, job.area.y, job.area.bottom(), job.area.x);
  });
  const size_t before = windows_.size();
  for (const Job& job : jobs) windows_.insert(windows_.end(), job.found.begin(), job.found.end());
  return std::span(windows_).subspan(before);
}

std::span<const Window> PartialScan::windows() {
  std::ranges::sort(windows_, comes_before);
  const auto is_same = [](const Window& a, const Window& b) {
    return a.level == b.level && a.corner == b.corner;
  };
  windows_.erase(std::unique(windows_.begin(), windows_.end(), is_same), windows_.end());
  return windows_;
}

Rect PartialScan::all_of(int index) const {
  return {0, 0, std::max(layers_[index].positions.width, 1), std::max(layers_[index].positions.height, 1)};
}

Rect PartialScan::area_around(int index, const Box& box, double reach) const {
  const Layer& layer = layers_[index];
  const auto span = [&](double middle, int side) {
    const double corner = middle / layer.scale - side / 2.0 + layer.margin;
    const int first = std::max(0, static_cast<int>(corner - reach * side)) / 4 * 4;
    return std::pair(first, static_cast<int>(corner + reach * side) + 1 - first);
  };
  const auto [x, width] = span(box.x + box.width / 2, window_.width);
  const auto [y, height] = span(box.y + box.height / 2, window_.height);
  return intersect({x, y, width, height}, all_of(index));
}

// Joins areas that are cheaper to scan as one.
void PartialScan::ask(int index, Rect area) {
  const auto cost = [&](const Rect& r) { return (r.width + window_.width) * (r.height + window_.height); };
  std::vector<Rect>& asked = areas_[index].asked;
  while (std::erase_if(asked, [&](const Rect& other) {
    const Rect both = around_both(area, other);
    if (cost(both) > cost(area) + cost(other)) return false;
    area = both;
    return true;
  })) {
  }
  asked.push_back(area);
}

}  // namespace haarrier
