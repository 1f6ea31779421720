#include <gtest/gtest.h>

#include "haarrier/detector.h"
#include "samples/demo_scenes.h"
#include "samples/distortion.h"
#include "train/classic/trainer.h"

namespace haarrier::classic {
namespace {

constexpr Size kWindow{16, 16};

struct Silence : Observer {
  void begin_stage(int /*parent*/) override {}
  void mining(double /*windows*/) override {}
  void gathered(const Gathered& /*samples*/) override {}
  void fitted(const FittedStage& /*stage*/, size_t /*clusters*/) override {}
  void grew(const Cascade& /*cascade*/, size_t /*first*/) override {}
  void stopped(Stop /*reason*/, int /*stages*/) override {}
};

// The first `most` that the public detector accepts with the first `stages`.
Patches accepted(const Patches& samples, Cascade cascade, size_t stages, size_t most = SIZE_MAX) {
  cascade.stages.resize(stages);
  const std::optional<Detector> detector = stages == 0 ? std::nullopt : std::optional(Detector(cascade));
  size_t count = 0;
  return samples.select([&](size_t i) {
    return count < most &&
           (!detector ||
            !detector->detect(samples[i], {.grouping = Grouping::opencv, .min_neighbors = 0, .threads = 1})
                 .empty()) &&
           ++count > 0;
  });
}

int depth_below(const Tree& tree, int node) {
  const auto below = [&](int link) { return link > 0 ? depth_below(tree, link) : 0; };
  return 1 + std::max(below(tree.nodes[node].left), below(tree.nodes[node].right));
}

bool has_contrast(const GrayImage& patch) {
  double sum = 0;
  double squares = 0;
  for (int y = 1; y <= 14; ++y) {
    for (const double level : std::span(patch.row(y) + 1, 14)) {
      sum += level / (14 * 14);
      squares += level * level / (14 * 14);
    }
  }
  return squares - sum * sum > 11 * 11;
}

// Windows of the same scenes serve as both classes, so that no stage is easy.
Patches windows(size_t count, Random& random) {
  const Scene scene = draw_owl_scene(Random(1), 3);
  Patches patches(kWindow);
  while (patches.size() < count) {
    const GrayImage patch = random_window(scene.image, kWindow, random);
    if (has_contrast(patch)) patches.add(patch);
  }
  return patches;
}

void check_promises(const Options& options, const Patches& positives, const Patches& negatives) {
  Cascade cascade{options.features.kind, kWindow};
  Silence silence;
  train(cascade, positives, *negatives_from_samples(negatives, 1), options, silence);
  ASSERT_FALSE(cascade.stages.empty());
  for (size_t i = 0; i < cascade.stages.size(); ++i) {
    const Patches objects = accepted(positives, cascade, i, options.positives);
    ASSERT_EQ(objects.size(), options.positives);
    const Patches others = accepted(negatives, cascade, i, options.negatives);
    const std::vector<Tree>& trees = cascade.stages[i].trees;
    EXPECT_GE(accepted(objects, cascade, i + 1).size(), options.goal.min_hit_rate * objects.size() - 1e-4)
        << i;
    EXPECT_LE(std::ssize(trees), options.goal.most_trees);
    if (std::ssize(trees) < options.goal.most_trees) {
      EXPECT_LE(accepted(others, cascade, i + 1).size(), options.goal.max_false_alarm * others.size()) << i;
    }
    for (const Tree& tree : trees) EXPECT_LE(depth_below(tree, 0), options.boost.depth);
  }
}

TEST(Promises, HoldForEveryKindOfFeatureAndBoostingAndDepth) {
  Random random(1);
  const Patches positives = windows(150, random);
  const Patches negatives = windows(500, random);
  for (const FeatureKind kind : {FeatureKind::haar, FeatureKind::lbp, FeatureKind::hog}) {
    for (const Boosting type : {Boosting::gentle, Boosting::discrete, Boosting::real, Boosting::logit}) {
      for (const int depth : {1, 2, 3}) {
        SCOPED_TRACE(testing::Message()
                     << static_cast<int>(kind) << ' ' << static_cast<int>(type) << ' ' << depth);
        const Options options{.features = {kind, kWindow, static_cast<HaarMode>(random.below(3))},
                              .boost = {.depth = depth,
                                        .threads = 1,
                                        .type = type,
                                        .trim_rate = random.uniform(0.9, 1),
                                        .balanced = random.chance(0.5)},
                              .goal = {std::min(random.uniform(0.9, 1.03), 1.0), random.uniform(0.2, 0.6),
                                       random.chance(0.3) ? 4 : 60},
                              .positives = 80,
                              .negatives = 120,
                              .stages = 3,
                              .leaf_rate = 1e-4,
                              .aimed_rate = random.chance(0.5) ? 1e-5 : 1,
                              .seed = random.next()};
        check_promises(options, positives, negatives);
      }
    }
  }
}

}  // namespace
}  // namespace haarrier::classic
