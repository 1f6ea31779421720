#include "model/feature_pool.h"

#include <gtest/gtest.h>

#include "haarrier/error.h"

namespace haarrier {
namespace {

TEST(FeaturePool, HasTheSizesThatTraincascadePrints) {
  struct Row {
    Size window;
    int64_t basic, core, all, lbp, hog_blocks;
  };
  for (const Row& row :
       {Row{{12, 12}, 10344, 13168, 15846, 484, 0}, Row{{24, 24}, 162336, 210400, 261600, 8464, 9},
        Row{{30, 30}, 394725, 513400, 642592, 21025, 16}, Row{{24, 12}, 40992, 52664, 61174, 2024, 0}}) {
    EXPECT_EQ(FeaturePool(FeatureKind::haar, row.window, HaarMode::basic).size(), row.basic);
    EXPECT_EQ(FeaturePool(FeatureKind::haar, row.window, HaarMode::core).size(), row.core);
    EXPECT_EQ(FeaturePool(FeatureKind::haar, row.window, HaarMode::all).size(), row.all);
    EXPECT_EQ(FeaturePool(FeatureKind::lbp, row.window).size(), row.lbp);
    EXPECT_EQ(FeaturePool(FeatureKind::hog, row.window).size(), 36 * row.hog_blocks);
  }
}

TEST(FeaturePool, HasTraincascadesOrderAndEitherThreeBarWeight) {
  const FeaturePool pool(FeatureKind::haar, {12, 12}, HaarMode::basic, 2);
  EXPECT_EQ(pool.feature(3647), (Feature{{{{{2, 2, 9, 8}, -1}, {{5, 2, 3, 8}, 2}}}}));
  EXPECT_EQ(pool.feature(3180), (Feature{{{{{2, 0, 2, 4}, -1}, {{2, 2, 2, 2}, 2}}}}));
  EXPECT_EQ(haar_shape_name(pool.feature(3647)), "haar_x3");
  EXPECT_TRUE(is_upright_three_bar(pool.feature(3647)));
  EXPECT_FALSE(is_upright_three_bar(pool.feature(3180)));
  EXPECT_EQ(FeaturePool(FeatureKind::haar, {12, 12}).feature(3647).parts[1].weight, 3);
}

TEST(FeaturePool, HoldsValidFeaturesAndFindsEachAgain) {
  for (const auto& [kind, window] :
       {std::pair{FeatureKind::haar, Size{13, 10}}, std::pair{FeatureKind::lbp, Size{14, 19}},
        std::pair{FeatureKind::hog, Size{37, 42}}}) {
    const FeaturePool pool(kind, window, HaarMode::all);
    Cascade cascade{kind, window, {}, {Stage{{Tree{{Node{}}, {0, 1}}}}}};
    for (int64_t i = 0; i < pool.size(); ++i) {
      cascade.features.push_back(pool.feature(i));
      ASSERT_EQ(pool.index_of(cascade.features.back()), i);
    }
    EXPECT_NO_THROW(cascade.validate());
  }
}

TEST(FeaturePool, DoesNotFindWhatItLacks) {
  const FeaturePool pool(FeatureKind::haar, {12, 12});
  const Feature other_weight{{{{{2, 2, 9, 8}, -1}, {{5, 2, 3, 8}, 2}}}};
  const Feature outside{{{{{8, 0, 6, 4}, -1}, {{11, 0, 3, 4}, 2}}}};
  const Feature four_bars{{{{{0, 0, 4, 1}, -1}, {{1, 0, 2, 1}, 2}}}};
  for (const Feature& feature : {other_weight, outside, four_bars, Feature{}}) {
    EXPECT_EQ(pool.index_of(feature), std::nullopt);
  }
  EXPECT_EQ(FeaturePool(FeatureKind::hog, {24, 24}).index_of(Feature{{{{{1, 0, 8, 8}}}}}), std::nullopt);
}

TEST(FeaturePool, ServesLargeWindowsUpToALimit) {
  const FeaturePool pool(FeatureKind::haar, {100, 100});
  EXPECT_EQ(pool.feature(pool.size() - 1).parts[0].rect, (Rect{99, 98, 1, 2}));
  EXPECT_THROW(FeaturePool(FeatureKind::haar, {513, 24}), Error);
}

}  // namespace
}  // namespace haarrier
