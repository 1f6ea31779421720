#include "train/classic/vec_samples.h"

#include <cmath>

#include "base/parallel.h"
#include "image/stretch.h"
#include "model/feature_pool.h"
#include "train/open_cascade.h"
#include "train/patch_tile.h"

namespace haarrier::classic {
namespace {

// The squares of this many pixels still add up within 32 bits.
constexpr double kLargestArea = 256 * 256;
constexpr double kSmallArea = 32 * 32;
constexpr int kShortestSmallSide = 6;
constexpr size_t kSamplesPerJob = 64;

}  // namespace

Size trainable_window(Size asked) {
  const double area = 1.0 * asked.width * asked.height;
  if (area <= kLargestArea && std::max(asked.width, asked.height) <= FeaturePool::kLongestSide) return asked;
  const auto side = [&](int length) {
    return std::clamp(static_cast<int>(std::lround(length * std::sqrt(kSmallArea / area))),
                      kShortestSmallSide, FeaturePool::kLongestSide);
  };
  return {side(asked.width), side(asked.height)};
}

Patches patches_of(const VecFile& vec, Size stored, Size window, int threads) {
  std::vector<GrayImage> resized(stored == window ? 0 : vec.count());
  parallel_for(resized.size(), threads,
               [&](size_t i) { resized[i] = stretch(vec.sample(i, stored), window); });
  Patches patches(window);
  for (size_t i = 0; i < vec.count(); ++i) patches.add(resized.empty() ? vec.sample(i, stored) : resized[i]);
  return patches;
}

Sifted sift(const Patches& samples, const PreparedCascade& prepared, size_t count, int threads) {
  Sifted sifted{Patches(samples.window())};
  while (sifted.kept.size() < count && sifted.consumed < samples.size()) {
    const size_t first = sifted.consumed;
    std::vector<uint8_t> passes(std::min(count - sifted.kept.size(), samples.size() - first));
    parallel_for(divide_up(passes.size(), kSamplesPerJob), threads, [&](size_t job) {
      for (size_t i = job * kSamplesPerJob; i < std::min(passes.size(), (job + 1) * kSamplesPerJob); ++i) {
        const uint32_t* tables =
            integrate_patch(prepared.layout, prepared.cascade.kind, prepared.has_tilted, samples[first + i]);
        passes[i] = prepared.judge.judge(tables).outcome == Verdict::accepted;
      }
    });
    for (const bool passed : passes) {
      if (passed) sifted.kept.add(samples[sifted.consumed]);
      ++sifted.consumed;
    }
  }
  return sifted;
}

size_t count_passing(const Patches& samples, const Cascade& cascade, int threads) {
  const PreparedCascade prepared(cascade.stages.empty() ? open_cascade(cascade.kind, cascade.window)
                                                        : cascade);
  return sift(samples, prepared, samples.size(), threads).kept.size();
}

void choose_three_bar_weight(Cascade& cascade, const Patches& positives, int threads) {
  Cascade other = cascade;
  for (Feature& feature : other.features) {
    if (is_upright_three_bar(feature)) feature.parts[1].weight = feature.parts[1].weight == 2 ? 3 : 2;
  }
  if (other != cascade &&
      count_passing(positives, other, threads) > count_passing(positives, cascade, threads))
    cascade = std::move(other);
}

}  // namespace haarrier::classic
