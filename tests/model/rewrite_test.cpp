#include "model/rewrite.h"

#include <gtest/gtest.h>

namespace haarrier {
namespace {

Feature bar(int x) { return {{{{{x, 0, 1, 1}, 1}}}}; }
Tree stump(int feature) { return {{{feature}}, {-1, 1}}; }

TEST(Chains, FoldOnlyAWholeRepeatOfTheParentComparingFeaturesByValue) {
  Cascade cascade{.features = {bar(0), bar(1), bar(0), bar(3)},
                  .stages = {{{stump(0), stump(1)}, 0, -1},
                             {{stump(2), stump(1), stump(3)}, 0, 0},
                             {{stump(0), stump(1), stump(1)}, 0, 1},
                             {{stump(0), stump(1), stump(3), stump(0)}, 0, 1}}};
  const Stage partial_repeat = cascade.stages[2];
  ASSERT_TRUE(fold_chains(cascade));
  EXPECT_EQ(cascade.stages[1], (Stage{{stump(3)}, 0, 0, true}));
  EXPECT_EQ(cascade.stages[2], partial_repeat);
  EXPECT_EQ(cascade.stages[3], (Stage{{stump(0)}, 0, 1, true}));
  EXPECT_EQ(unfold_chains(cascade).stages[3], (Stage{{stump(0), stump(1), stump(3), stump(0)}, 0, 1}));

  drop_unused_features(cascade);
  EXPECT_EQ(cascade.features, (std::vector{bar(0), bar(1), bar(3)}));
  EXPECT_EQ(cascade.stages[1].trees[0], stump(2));
}

TEST(OrderLeaves, KeepsEachLinksValue) {
  Tree tree{{{0, 1, -2}, {0, -1, 0}}, {10, 20, 30}};
  order_leaves(tree);
  EXPECT_EQ(tree, (Tree{{{0, 1, 0}, {0, -1, -2}}, {30, 20, 10}}));
}

}  // namespace
}  // namespace haarrier
