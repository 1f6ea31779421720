#include <cmath>

#include "haarrier/detector.h"
#include "support/printing.h"
#include "support/random_inputs.h"
#include "support/reference.h"
#include "support/simd.h"

namespace haarrier {
namespace {

// Returns how many windows the reference found.
size_t expect_reference_windows(const Cascade& cascade, GrayView image, const DetectOptions& options) {
  const std::vector<Detection> expected = reference::detect(cascade, image, options);
  const Detector detector(cascade);
  test::on_every_simd(
      [&] { EXPECT_EQ(reference::without_scores(detector.detect(image, options)), expected); });
  return expected.size();
}

class RandomCascades : public testing::TestWithParam<FeatureKind> {
 protected:
  template <typename ImageSize>
  void check(int count, const ImageSize& image_size) {
    int fruitful = 0;
    for (int seed = 0; seed < count && !HasFailure(); ++seed) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      Random random(seed);
      const Cascade cascade = test::random_cascade(random, test::random_shape(random, GetParam()));
      const GrayImage image = test::random_image(random, image_size(random, cascade.window));
      fruitful += expect_reference_windows(cascade, image, test::random_options(random, cascade.window)) > 0;
    }
    EXPECT_GT(fruitful, count / 3) << "too few cases found anything to compare";
  }
};

TEST_P(RandomCascades, FindTheReferencesWindowsInSmallImages) {
  check(250, [](Random& random, Size window) {
    return Size{window.width + random.between(-2, 90), window.height + random.between(-2, 50)};
  });
}

TEST_P(RandomCascades, FindThemAcrossTheSeamsOfTiles) {
  check(24, [](Random& random, Size window) {
    return random.chance(0.6) ? Size{random.between(520, 1300), 2 * window.height + random.between(0, 10)}
                              : Size{2 * window.width + random.between(0, 10), random.between(300, 1000)};
  });
}

INSTANTIATE_TEST_SUITE_P(Kinds, RandomCascades,
                         testing::Values(FeatureKind::haar, FeatureKind::lbp, FeatureKind::hog));

// Their survivors are scattered, so they reach panels, and wait in queues with their sums.
TEST(LongCascades, FindTheReferencesWindows) {
  size_t found = 0;
  for (uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Cascade cascade =
        test::random_cascade(random, {.kind = seed % 5 == 0 ? FeatureKind::lbp : FeatureKind::haar,
                                      .window = {random.between(16, 60), random.between(16, 60)},
                                      .most_nodes = seed % 3 == 0 ? 3 : 1,
                                      .tilted = true,
                                      .odd_features = seed % 4 == 0,
                                      .chained = seed % 2 == 0,
                                      .most_stages = 20,
                                      .most_trees = 120,
                                      .slack = 2});
    found += expect_reference_windows(cascade, test::random_image(random, {150, 130}),
                                      {.scale_factor = 2, .grouping = Grouping::opencv, .min_neighbors = 0});
  }
  EXPECT_GT(found, 1000);
}

TEST(StrangeCascades, AWindowSoLargeThatItsSquaresWrap) {
  size_t found = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const FeatureKind kind = seed % 4 == 0 ? FeatureKind::lbp : FeatureKind::haar;
    const Cascade cascade =
        test::random_cascade(random, {.kind = kind, .window = {560, 520}, .odd_features = true});
    found += expect_reference_windows(cascade, test::random_image(random, {640, 560}),
                                      {.grouping = Grouping::opencv, .min_neighbors = 0});
  }
  EXPECT_GT(found, 0);
}

TEST(StrangeCascades, ExtremeWeightsThresholdsAndLeaves) {
  constexpr float kExtremes[] = {0, 1e-40F, -1e-20F, 1e-6F, -3e4F, 1e12F, -1e25F};
  size_t found = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Cascade cascade = test::random_cascade(random, test::random_shape(random, FeatureKind::haar));
    const auto spoil = [&](float& value) {
      if (random.chance(0.05)) value = kExtremes[random.below(std::size(kExtremes))];
    };
    for (Feature& feature : cascade.features) spoil(feature.parts[0].weight);
    for (Stage& stage : cascade.stages) {
      for (Tree& tree : stage.trees) {
        spoil(tree.leaves[0]);
        spoil(tree.nodes[0].threshold);
        if (random.chance(0.03)) tree.nodes[0].threshold = random.chance(0.5) ? INFINITY : -INFINITY;
      }
    }
    found += expect_reference_windows(cascade, test::random_image(random, {100, 80}),
                                      test::random_options(random, cascade.window));
  }
  EXPECT_GT(found, 0);
}

TEST(StrangeCascades, ATreeTooDeepForTheFilter) {
  Random random(5);
  Cascade cascade = test::random_cascade(random, {});
  Tree& tree = cascade.stages[0].trees[0];
  const int depth = 100;
  tree.nodes.assign(depth, Node(tree.nodes[0]));
  tree.leaves.assign(depth + 1, -0.5F);
  tree.leaves[depth] = 1;
  for (int i = 0; i < depth; ++i) {
    tree.nodes[i].left = i + 1 < depth ? i + 1 : -depth;
    tree.nodes[i].right = -i;
  }
  EXPECT_GT(expect_reference_windows(cascade, test::random_image(random, {100, 80}),
                                     {.grouping = Grouping::opencv, .min_neighbors = 0}),
            0);
}

}  // namespace
}  // namespace haarrier
