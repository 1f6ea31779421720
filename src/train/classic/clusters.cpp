#include "train/classic/clusters.h"

#include "detect/judge.h"
#include "train/patch_tile.h"

namespace haarrier::classic {
namespace {

constexpr int kRounds = 20;

using Values = std::vector<double>;

Values values_of(GrayView patch, std::span<const FlatSplit> features, const TileLayout& layout) {
  const uint32_t* tables = integrate_patch(layout, FeatureKind::haar, /*tilted=*/true, patch);
  const double gain = window_gain(FeatureKind::haar, layout, tables);
  Values values;
  for (const FlatSplit& feature : features) {
    double value = 0;
    for (size_t part = 0; part < feature.weights.size(); ++part) {
      const int32_t* corners = &feature.corners[4 * part];
      value += feature.weights[part] * static_cast<double>(tables[corners[0]] - tables[corners[1]] -
                                                           tables[corners[2]] + tables[corners[3]]);
    }
    values.push_back(value * gain);
  }
  return values;
}

// The squared distance to the nearest centre, and its index.
std::pair<double, size_t> nearest(const Values& point, std::span<const Values> centres) {
  std::pair<double, size_t> best{INFINITY, 0};
  for (size_t c = 0; c < centres.size(); ++c) {
    double distance = 0;
    for (size_t i = 0; i < point.size(); ++i)
      distance += (point[i] - centres[c][i]) * (point[i] - centres[c][i]);
    best = std::min(best, {distance, c});
  }
  return best;
}

// As k-means++ does: each next centre is drawn by its squared distance from those before.
std::vector<Values> first_centres(std::span<const Values> points, size_t count, Random& random) {
  std::vector<Values> centres = {points[random.below(points.size())]};
  while (centres.size() < count) {
    double total = 0;
    const Values* chosen = points.data();
    for (const Values& point : points) {
      const double distance = nearest(point, centres).first;
      if (random.uniform(0, total += distance) < distance) chosen = &point;
    }
    centres.push_back(*chosen);
  }
  return centres;
}

}  // namespace

std::vector<Patches> cluster_samples(const Patches& samples, std::span<const Feature> features, size_t count,
                                     Random& random) {
  const TileLayout layout(samples.window());
  std::vector<FlatSplit> placed;
  for (const Feature& feature : features)
    placed.push_back(place_feature(FeatureKind::haar, feature, {1, layout.stride, layout.table_size}));
  std::vector<Values> points(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) points[i] = values_of(samples[i], placed, layout);

  std::vector<Values> centres = first_centres(points, count, random);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Values> means(count, Values(features.size()));
    std::vector<double> members(count);
    for (const Values& point : points) {
      const size_t c = nearest(point, centres).second;
      ++members[c];
      for (size_t i = 0; i < point.size(); ++i) means[c][i] += (point[i] - means[c][i]) / members[c];
    }
    centres = std::move(means);
  }
  std::vector<Patches> clusters(count, Patches(samples.window()));
  for (size_t i = 0; i < samples.size(); ++i) clusters[nearest(points[i], centres).second].add(samples[i]);
  return clusters;
}

}  // namespace haarrier::classic
