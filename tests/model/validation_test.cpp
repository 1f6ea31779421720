#include <gmock/gmock.h>

#include <climits>
#include <cmath>
#include <functional>

#include "haarrier/cascade.h"
#include "haarrier/error.h"

namespace haarrier {
namespace {

/// Valid, with features that touch the window's edges.
Cascade tight_cascade() {
  const Feature upright{{{{{0, 0, 12, 10}, -1}, {{6, 0, 6, 10}, 2}}}};
  const Feature tilted{{{{{4, 0, 6, 4}, -1}, {{4, 0, 3, 4}, 2}}}, true};
  const Tree stump{{{0, 0, -1}}, {-1, 1}};
  const Tree deep{{{0, 1, 2}, {1, 0, -1}, {1, -2, -3}}, {1, 2, 3, 4}};
  return {FeatureKind::haar, {12, 10}, {upright, tilted}, {{{stump}, 0, -1}, {{stump, deep}, 0, 0}}};
}

void expect_refusal(const Cascade& cascade, const std::string& cause) {
  EXPECT_THAT([&] { cascade.validate(); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
}

Tree& deep(Cascade& cascade) { return cascade.stages[1].trees[1]; }
Rect& rect(Cascade& cascade, int feature) { return cascade.features[feature].parts[0].rect; }

TEST(Validation, AcceptsEdgesInfiniteThresholdsAndEmptyChainedStages) {
  Cascade cascade = tight_cascade();
  deep(cascade).nodes[0].threshold = INFINITY;
  cascade.stages.push_back({{}, -INFINITY, 1, true});
  EXPECT_NO_THROW(cascade.validate());
}

TEST(Validation, NamesThePartThatHasNoDefinedResult) {
  const std::pair<const char*, std::function<void(Cascade&)>> cases[] = {
      {"the window is 0x10", [](Cascade& c) { c.window.width = 0; }},
      {"the window is 12x1000001", [](Cascade& c) { c.window.height = 1'000'001; }},
      {"no stages", [](Cascade& c) { c.stages.clear(); }},
      {"scoring", [](Cascade& c) { c.extras = Extras{{NAN}}; }},
      {"first scale", [](Cascade& c) { c.extras = Extras{.first_scale = 0}; }},
      {"margin", [](Cascade& c) { c.extras = Extras{.margin = 1000}; }},
      {"refiner",
       [](Cascade& c) {
         c.extras = Extras{.refiner = Refiner{.cells = {2, 2}}};
       }},
      {"stage 1: its parent is 1", [](Cascade& c) { c.stages[1].parent = 1; }},
      {"stage 1: its parent is -2", [](Cascade& c) { c.stages[1].parent = -2; }},
      {"stage 0: it is chained", [](Cascade& c) { c.stages[0].chained = true; }},
      {"stage 1: it has no trees", [](Cascade& c) { c.stages[1].trees.clear(); }},
      {"stage 0: its threshold", [](Cascade& c) { c.stages[0].threshold = NAN; }},
      {"stage 1, tree 1: it has no nodes",
       [](Cascade& c) {
         deep(c) = {{}, {1}};
       }},
      {"needs 4 leaves", [](Cascade& c) { deep(c).leaves.pop_back(); }},
      {"a leaf is not", [](Cascade& c) { deep(c).leaves[3] = INFINITY; }},
      {"a threshold is not", [](Cascade& c) { deep(c).nodes[2].threshold = NAN; }},
      {"uses feature 2", [](Cascade& c) { deep(c).nodes[1].feature = 2; }},
      {"uses feature -1", [](Cascade& c) { deep(c).nodes[1].feature = -1; }},
      {"the link 3", [](Cascade& c) { deep(c).nodes[1].left = 3; }},
      {"the link -4", [](Cascade& c) { deep(c).nodes[1].right = -4; }},
      {"cycle", [](Cascade& c) { deep(c).nodes[2].left = 2; }},
      {"cannot be reached", [](Cascade& c) { deep(c).nodes[0].left = 0; }},
      {"feature 0: a weight", [](Cascade& c) { c.features[0].parts[1].weight = INFINITY; }},
      {"feature 0: a rectangle has a negative size", [](Cascade& c) { rect(c, 0).width = -1; }},
      {"feature 0: a rectangle reaches left", [](Cascade& c) { rect(c, 0).y = -1; }},
      {"feature 0: it needs a window of 13x10", [](Cascade& c) { rect(c, 0).x = 1; }},
      {"feature 0: it needs a window", [](Cascade& c) { rect(c, 0).x = rect(c, 0).width = INT_MAX; }},
      {"feature 1: a rectangle reaches left", [](Cascade& c) { rect(c, 1).x = 3; }},
      {"feature 1: it needs a window of 10x11", [](Cascade& c) { rect(c, 1).y = 1; }},
      {"feature 0: only Haar", [](Cascade& c) { c.kind = FeatureKind::lbp; }},
  };
  for (const auto& [cause, damage] : cases) {
    Cascade cascade = tight_cascade();
    damage(cascade);
    expect_refusal(cascade, cause);
  }
}

TEST(Validation, MeasuresWholeLbpGridsAndHogBlocks) {
  Cascade cascade = tight_cascade();
  cascade.features.assign(2, Feature{{{{{0, 0, 6, 5}}}}, false, 35});
  cascade.kind = FeatureKind::hog;
  EXPECT_NO_THROW(cascade.validate());
  cascade.features[1].component = 36;
  expect_refusal(cascade, "feature 1: its component is 36");
  cascade.kind = FeatureKind::lbp;
  expect_refusal(cascade, "feature 0: it needs a window of 18x15");
}

TEST(Cascade, BranchesWhenAStageSkipsTheOneBefore) {
  Cascade cascade = tight_cascade();
  EXPECT_FALSE(cascade.branches());
  cascade.stages[1].parent = -1;
  EXPECT_TRUE(cascade.branches());
}

}  // namespace
}  // namespace haarrier
