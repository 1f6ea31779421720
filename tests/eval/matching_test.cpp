#include "eval/matching.h"

#include <gmock/gmock.h>

#include "base/random.h"

namespace haarrier {
namespace {

TEST(Matching, TheBestDetectionTakesTheObjectAndADuplicateIsFalse) {
  const std::vector<Box> objects = {{0, 0, 10, 10}, {100, 0, 10, 10}};
  const auto outcomes =
      match(objects, {{{0, 0, 10, 10}, 0.5}, {{1, 0, 10, 10}, 0.9}, {{105, 0, 10, 10}, 0.7}}, 0.5);
  EXPECT_THAT(outcomes, testing::ElementsAre(testing::FieldsAre(0.9, true), testing::FieldsAre(0.7, false),
                                             testing::FieldsAre(0.5, false)));
}

TEST(Matching, DetectionsOnADifficultObjectOrInACrowdCountNeitherWay) {
  const std::vector<Box> objects = {{110, 10, 10, 10}};
  const std::vector<Box> ignored = {{0, 0, 10, 10}, {100, 0, 100, 100}};
  std::vector<Detection> found = {{{1, 0, 10, 10}, 0.9},    {{0, 1, 10, 10}, 0.8},  {{110, 10, 10, 10}, 0.7},
                                  {{150, 50, 10, 10}, 0.6}, {{94, 0, 10, 10}, 0.5}, {{0, 0, 30, 30}, 0.4}};
  EXPECT_THAT(pair_up(objects, found, 0.5, ignored),
              testing::ElementsAre(kIgnoredPlace, kIgnoredPlace, 0, kIgnoredPlace, kNothing, kNothing));
  EXPECT_THAT(match(objects, found, 0.5, ignored),
              testing::ElementsAre(testing::FieldsAre(0.7, true), testing::FieldsAre(0.5, false),
                                   testing::FieldsAre(0.4, false)));
}

TEST(Curve, InterpolatesPrecisionAndCountsTiesTogether) {
  // After each score: 1 of 1, 1 of 2, then 3 of 5 at once.
  const Evaluation result =
      summarise({{0.9, true}, {0.8, false}, {0.5, true}, {0.5, true}, {0.5, false}}, 1, 4);
  EXPECT_DOUBLE_EQ(result.ap, 0.25 * 1 + 0.5 * 0.6);
  EXPECT_EQ(result.curve.size(), 3);
  EXPECT_EQ(result.best.min_score, 0.5);
  EXPECT_DOUBLE_EQ(result.best.f1, 2.0 / 3);
}

TEST(Curve, AFalseAlarmNeverRaisesTheAreaAndOneRankedLastLeavesIt) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<Outcome> outcomes(random.between(0, 30));
    for (Outcome& outcome : outcomes) outcome = {random.between(1, 9) / 10.0, random.chance(0.5)};
    const double ap = summarise(outcomes, 1, 30).ap;
    outcomes.push_back({0, false});
    EXPECT_DOUBLE_EQ(summarise(outcomes, 1, 30).ap, ap);
    outcomes.push_back({random.uniform(), false});
    EXPECT_LE(summarise(outcomes, 1, 30).ap, ap + 1e-12);
  }
}

}  // namespace
}  // namespace haarrier
