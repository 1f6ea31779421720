#include "train/booster.h"

#include <gmock/gmock.h>

#include <numeric>

#include "detect/judge.h"
#include "support/simd.h"
#include "train/patch_tile.h"
#include "train/table_kernels.h"

namespace haarrier {
namespace {

// Noise, with a smooth, light bar across the upper part if `marked`.
Patches noisy_patches(Size window, size_t count, bool marked, Random& random) {
  Patches patches(window);
  GrayImage patch(window);
  while (patches.size() < count) {
    for (int y = 0; y < window.height; ++y) {
      const bool in_bar = marked && y >= window.height / 4 && y < window.height / 2;
      for (int x = 0; x < window.width; ++x)
        patch.row(y)[x] = in_bar ? random.between(130, 170) : random.between(0, 200);
    }
    patches.add(patch);
  }
  return patches;
}

Cascade boost(const FeatureSpace& space, Booster& booster, int trees) {
  Cascade cascade{.kind = space.kind(), .window = space.window(), .stages = {{.threshold = -1000}}};
  Random random(9);
  for (int i = 0; i < trees; ++i) {
    if (auto tree = booster.add_tree(random, cascade.features)) cascade.stages[0].trees.push_back(*tree);
  }
  return cascade;
}

class Boosting : public testing::TestWithParam<FeatureChoice> {
 protected:
  static BoostOptions options(int threads) {
    return {.depth = 2, .learning_rate = 0.5, .search = {200, 100, 30, 200, 3, 2}, .threads = threads};
  }

  Random random{1};
  FeatureSpace space{GetParam()};
  Patches positives = noisy_patches(space.window(), 301, true, random);
  Patches negatives = noisy_patches(space.window(), 403, false, random);
};

TEST_P(Boosting, ItsSumsAreTheDetectorsAndTellNewSamplesApart) {
  Booster booster(space, options(2));
  booster.reset(positives, negatives);
  const Cascade cascade = boost(space, booster, 12);
  cascade.validate();
  const TileLayout layout(cascade.window);
  const Judge judge(cascade, layout);
  const auto sum_of = [&](GrayView patch) {
    return judge.judge(integrate_patch(layout, cascade.kind, true, patch)).sum;
  };
  for (size_t i = 0; i < positives.size(); ++i) ASSERT_EQ(booster.positive_sums()[i], sum_of(positives[i]));
  for (size_t i = 0; i < negatives.size(); ++i) ASSERT_EQ(booster.negative_sums()[i], sum_of(negatives[i]));

  const Patches marked = noisy_patches(cascade.window, 200, true, random);
  const Patches plain = noisy_patches(cascade.window, 200, false, random);
  int in_order = 0;
  for (size_t i = 0; i < marked.size(); ++i) in_order += sum_of(marked[i]) > sum_of(plain[i]);
  EXPECT_GE(in_order, 190);
}

TEST_P(Boosting, GivesTheSameTreesOnAnyThreadsAndInstructionSet) {
  std::optional<Cascade> first;
  int threads = 1;
  test::on_every_simd([&] {
    Booster booster(space, options(threads++));
    booster.reset(positives, negatives);
    const Cascade cascade = boost(space, booster, 4);
    if (!first) first = cascade;
    EXPECT_TRUE(cascade == *first);
  });
  EXPECT_FALSE(first->stages[0].trees.empty());
}

TEST_P(Boosting, ACutHasTheMeritOfItsSidesAndEstimatesComeNearIt) {
  EncodedSamples samples;
  samples.assign(space, positives, negatives, 1);
  std::vector<uint32_t> everyone(samples.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  SampleTable table;
  table.assign(samples, everyone, 1);
  std::vector<Weight> weights(samples.size());
  for (Weight& weight : weights) weight = random.between(0, 1 << 21);
  std::vector<Feature> features;
  space.draw(20, random, features);
  std::vector<FlatSplit> placed(features.size());
  std::ranges::transform(features, placed.begin(),
                         [&](const Feature& feature) { return space.place(feature); });
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);

  for (const Impurity impurity : {Impurity::squared_error, Impurity::misclassified}) {
    std::vector<double> estimates(placed.size());
    estimate_merits(space.kind(), placed, table, weights, impurity, estimates);
    for (size_t i = 0; i < placed.size(); ++i) {
      const Cut cut = find_cut(space.kind(), placed[i], table, weights, impurity);
      Buffer<float> values;
      feature_values(space.kind(), placed[i], table, values.reserve(table.size()));
      std::array<Mass, 2> sides;
      for (size_t sample = 0; sample < table.size(); ++sample) {
        Mass& side = sides[cut.sends_left(space.kind(), values[sample])];
        (sample < table.positives() ? side.positive : side.negative) += weights[sample];
      }
      EXPECT_NEAR(cut.merit, merit_of(sides[0], impurity) + merit_of(sides[1], impurity), 1e-9 * all);
      EXPECT_NEAR(estimates[i], cut.merit, 0.05 * all);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Spaces, Boosting,
                         testing::Values(FeatureChoice{FeatureKind::haar, {13, 12}, HaarMode::all, true},
                                         FeatureChoice{FeatureKind::haar, {70, 50}},
                                         FeatureChoice{FeatureKind::lbp, {16, 17}},
                                         FeatureChoice{FeatureKind::hog, {24, 24}}));

TEST(Booster, FindsNoTreeWhereAllSamplesAreAlike) {
  Random random(1);
  const Patches one = noisy_patches({10, 10}, 1, false, random);
  Patches many({10, 10});
  for (int i = 0; i < 20; ++i) many.append(one);
  const FeatureSpace space({.window = {10, 10}});
  Booster booster(space, {});
  booster.reset(many, many);
  std::vector<Feature> features;
  EXPECT_FALSE(booster.add_tree(random, features));
}

}  // namespace
}  // namespace haarrier
