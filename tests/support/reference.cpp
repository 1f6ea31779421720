#include "support/reference.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace haarrier::reference {
namespace {

int nearest(double value) { return static_cast<int>(std::lrint(value)); }

struct Tap {
  int first;
  int second;
  int weight;
};

Tap tap(int source_length, int length, int index) {
  const double position = 1 / (1.0 * length / source_length) * (index + 0.5) - 0.5;
  const int first = static_cast<int>(std::floor(position));
  if (first < 0) return {0, 0, 0};
  if (first >= source_length - 1) return {source_length - 1, source_length - 1, 0};
  return {first, first + 1, nearest((position - first) * 256)};
}

// Sums over rectangles of one layer.
class Sums {
 public:
  template <typename Value>
  Sums(Size size, const Value& value) : stride_(size.width + 1), table_(stride_ * (size.height + 1)) {
    for (int y = 0; y < size.height; ++y) {
      uint32_t row = 0;
      for (int x = 0; x < size.width; ++x) {
        row += value(x, y);
        table_[(y + 1) * stride_ + x + 1] = at(x + 1, y) + row;
      }
    }
  }

  uint32_t upright(const Rect& r) const {
    return at(r.x, r.y) - at(r.right(), r.y) - at(r.x, r.bottom()) + at(r.right(), r.bottom());
  }

  // Row by row, between the slanted edges.
  uint32_t tilted(const Rect& r) const {
    uint32_t sum = 0;
    for (int row = 0; row < r.width + r.height; ++row) {
      const int left = std::max(r.x - 1 - row, r.x - 2 * r.height + row);
      const int right = std::min(r.x + row, r.x + 2 * r.width - 1 - row);
      if (right > left) sum += upright({left, r.y + row, right - left, 1});
    }
    return sum;
  }

 private:
  uint32_t at(int x, int y) const { return table_[y * stride_ + x]; }

  int stride_;
  std::vector<uint32_t> table_;
};

class Layer {
 public:
  Layer(FeatureKind kind, Size window, GrayView image)
      : kind_(kind),
        pixels_(image.size(), [&](int x, int y) { return image.row(y)[x]; }),
        squares_(image.size(), [&](int x, int y) { return image.row(y)[x] * image.row(y)[x]; }) {
    if (kind != FeatureKind::hog) return;
    gain_ = std::min(4096U, std::bit_floor(uint32_t{INT32_MAX} / 361 / window.width / window.height));
    const auto at = [&](int x, int y) {
      return image.row(std::clamp(y, 0, image.height - 1))[std::clamp(x, 0, image.width - 1)];
    };
    for (int table = 0; table < 10; ++table) {
      gradients_.emplace_back(image.size(), [&](int x, int y) {
        const int gx = at(x + 1, y) - at(x - 1, y);
        const int gy = at(x, y + 1) - at(x, y - 1);
        const int bin =
            gx == 0
                ? 4
                : (static_cast<int>(std::floor(std::atan2(gy, gx) * 9 / std::numbers::pi - 0.5)) + 18) % 9;
        return table == 9 || table == bin ? nearest(std::sqrt(static_cast<float>(gx * gx + gy * gy)) * gain_)
                                          : 0;
      });
    }
  }

  float value(const Feature& feature, int x, int y) const {
    const Rect first = feature.parts[0].rect;
    const auto cell = [&](int column, int row, int cells = 1) {
      return Rect{x + first.x + column * first.width, y + first.y + row * first.height, cells * first.width,
                  cells * first.height};
    };
    if (kind_ == FeatureKind::hog) {
      const int quarter = feature.component / 9;
      const float part = gradients_[feature.component % 9].upright(cell(quarter % 2, quarter / 2)) / gain_;
      return part > 0.001F ? part / (gradients_[9].upright(cell(0, 0, 2)) / gain_ + 0.001F) : 0;
    }
    if (kind_ == FeatureKind::lbp) {
      constexpr int kBits[3][3] = {{128, 64, 32}, {1, 0, 16}, {2, 4, 8}};
      int code = 0;
      for (int i = 0; i < 9; ++i) {
        if (pixels_.upright(cell(i % 3, i / 3)) >= pixels_.upright(cell(1, 1))) code += kBits[i / 3][i % 3];
      }
      return static_cast<float>(code);
    }
    float total = 0;
    for (const WeightedRect& part : feature.parts) {
      const Rect rect{x + part.rect.x, y + part.rect.y, part.rect.width, part.rect.height};
      total +=
          part.weight * static_cast<float>(feature.tilted ? pixels_.tilted(rect) : pixels_.upright(rect));
    }
    return total;
  }

  // 0 for a window of too little contrast.
  float gain(Size window, int x, int y) const {
    if (kind_ != FeatureKind::haar) return 1;
    const Rect inner{x + 1, y + 1, window.width - 2, window.height - 2};
    if (inner.empty()) return 0;
    const double sum = pixels_.upright(inner);
    const double spread = inner.area() * squares_.upright(inner) - sum * sum;
    const auto gain = static_cast<float>(1 / std::sqrt(spread));
    return spread > 0 && inner.area() * gain < 0.1 ? gain : 0;
  }

 private:
  FeatureKind kind_;
  Sums pixels_;
  Sums squares_;
  std::vector<Sums> gradients_;
  float gain_ = 1;
};

struct Trial {
  const Cascade& cascade;
  const Layer& layer;
  int x;
  int y;
  float gain;
  bool passed_a_stage = false;

  float leaf(const Tree& tree) const {
    int link = 0;
    do {
      const Node& node = tree.nodes[link];
      const float value = layer.value(cascade.features[node.feature], x, y);
      const auto code = static_cast<int>(value);
      const bool left = cascade.kind == FeatureKind::lbp ? (node.left_codes[code / 32] >> code % 32 & 1) != 0
                                                         : value * gain < node.threshold;
      link = left ? node.left : node.right;
    } while (link > 0);
    return tree.leaves[-link];
  }

  // The sum at the end of the first branch below `parent` that the window passes.
  std::optional<double> descend(int parent, double parent_sum) {
    bool is_tip = true;
    for (int index = parent + 1; index < static_cast<int>(cascade.stages.size()); ++index) {
      const Stage& stage = cascade.stages[index];
      if (stage.parent != parent) continue;
      is_tip = false;
      double sum = stage.chained ? parent_sum : 0;
      for (const Tree& tree : stage.trees) sum += leaf(tree);
      if (sum < stage.threshold - 0.00001F) continue;
      passed_a_stage = true;
      if (const auto result = descend(index, sum)) return result;
    }
    return is_tip ? std::optional(parent_sum) : std::nullopt;
  }
};

std::vector<float> scales(Size window, Size image, const DetectOptions& options) {
  const Size most = options.max_size.width == 0 || options.max_size.height == 0 ? image : options.max_size;
  std::vector<float> kept;
  std::vector<float> closest;
  double least_distance = INFINITY;
  for (double factor = 1;
       nearest(window.width * factor) <= image.width && nearest(window.height * factor) <= image.height;
       factor *= options.scale_factor) {
    const auto scale = static_cast<float>(factor);
    const int over_x = nearest(window.width * scale) - options.min_size.width;
    const int over_y = nearest(window.height * scale) - options.min_size.height;
    if (over_x >= 0 && over_y >= 0 && nearest(window.width * scale) <= most.width &&
        nearest(window.height * scale) <= most.height) {
      kept.push_back(scale);
    }
    if (over_x * over_x + over_y * over_y < least_distance) {
      least_distance = over_x * over_x + over_y * over_y;
      closest = {scale};
    }
  }
  return kept.empty() ? closest : kept;
}

bool similar(const Rect& a, const Rect& b, double tolerance) {
  const double reach = tolerance * (std::min(a.width, b.width) + std::min(a.height, b.height)) * 0.5;
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.right() - b.right()),
                   std::abs(a.bottom() - b.bottom())}) <= reach;
}

Detection average(const std::vector<Detection>& members) {
  Rect sum;
  Detection cluster{.neighbors = static_cast<int>(members.size()), .weight = members[0].weight};
  for (const Detection& member : members) {
    sum = {sum.x + member.box.x, sum.y + member.box.y, sum.width + member.box.width,
           sum.height + member.box.height};
    cluster.weight = std::max(cluster.weight, member.weight);
  }
  const float share = 1.0F / cluster.neighbors;
  cluster.box = {nearest(sum.x * share), nearest(sum.y * share), nearest(sum.width * share),
                 nearest(sum.height * share)};
  return cluster;
}

}  // namespace

GrayImage resize(GrayView image, Size size) {
  GrayImage out(size);
  for (int y = 0; y < size.height; ++y) {
    const Tap down = tap(image.height, size.height, y);
    for (int x = 0; x < size.width; ++x) {
      const Tap across = tap(image.width, size.width, x);
      const auto mix = [&](int row) {
        return (256 - across.weight) * image.row(row)[across.first] +
               across.weight * image.row(row)[across.second];
      };
      out.row(y)[x] = ((256 - down.weight) * mix(down.first) + down.weight * mix(down.second) + 32768) >> 16;
    }
  }
  return out;
}

std::vector<Detection> group(const std::vector<Detection>& windows, int min_neighbors, double tolerance) {
  if (min_neighbors <= 0) return windows;
  std::vector<Detection> clusters;
  for (std::vector<Detection> rest = windows; !rest.empty();) {
    std::vector<Detection> members = {rest[0]};
    rest.erase(rest.begin());
    for (size_t i = 0; i < members.size(); ++i) {
      const auto joining = std::stable_partition(rest.begin(), rest.end(), [&](const Detection& other) {
        return !similar(members[i].box, other.box, tolerance);
      });
      members.insert(members.end(), joining, rest.end());
      rest.erase(joining, rest.end());
    }
    if (static_cast<int>(members.size()) > min_neighbors) clusters.push_back(average(members));
  }
  std::vector<Detection> kept;
  for (const Detection& p : clusters) {
    const auto swallows = [&](const Detection& r) {
      const int across = nearest(r.box.width * tolerance);
      const int down = nearest(r.box.height * tolerance);
      return &r != &p && p.box.x >= r.box.x - across && p.box.y >= r.box.y - down &&
             p.box.right() <= r.box.right() + across && p.box.bottom() <= r.box.bottom() + down &&
             (p.neighbors < 3 || r.neighbors > std::max(3, p.neighbors));
    };
    if (std::none_of(clusters.begin(), clusters.end(), swallows)) kept.push_back(p);
  }
  return kept;
}

std::vector<Detection> detect(const Cascade& cascade, GrayView image, const DetectOptions& options) {
  const Size window = cascade.window;
  const bool is_hog = cascade.kind == FeatureKind::hog;
  std::vector<Detection> windows;
  int stripes = 0;
  for (const float scale : scales(window, image.size(), options)) {
    const GrayImage pixels = resize(image, {nearest(image.width / scale), nearest(image.height / scale)});
    const Layer layer(cascade.kind, window, pixels);
    const int columns = pixels.width - window.width + 1;
    int rows = pixels.height - window.height + 1;
    const int step = is_hog ? 4 : scale < 2 ? 2 : 1;
    if (stripes == 0) stripes = std::max(1, (columns + 31) / 32);
    if (!is_hog) rows = std::min(rows, stripes * step * std::max(1, (rows / step + stripes - 1) / stripes));
    for (int y = 0; y < rows; y += step) {
      for (int x = 0; x < columns; x += step) {
        Trial trial{cascade, layer, x, y, layer.gain(window, x, y)};
        if (trial.gain == 0) continue;
        if (const auto sum = trial.descend(-1, 0)) {
          const Rect box{nearest(x * scale), nearest(y * scale), nearest(window.width * scale),
                         nearest(window.height * scale)};
          windows.push_back({box, 0, 1, *sum});
        }
        if (!trial.passed_a_stage) x += step;
      }
    }
  }
  std::vector<Detection> found = group(windows, options.min_neighbors.value_or(3), 0.2);
  for (Detection& detection : found) detection.box = intersect(detection.box, image.bounds());
  std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
  return found;
}

std::vector<Detection> without_scores(std::vector<Detection> detections) {
  for (Detection& detection : detections) detection.score = 0;
  return detections;
}

}  // namespace haarrier::reference
