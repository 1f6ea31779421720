#include <gmock/gmock.h>

#include "base/parallel.h"
#include "eval/review.h"
#include "haarrier/report.h"
#include "report/data_views.h"
#include "samples/demo_scenes.h"

namespace haarrier {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr int kEach = 3;
// Scenes 0 to 2 have their box beside the owl, 3 to 5 a box that is too large, and 6 to 8 an extra box on
// nothing. 9 to 11 have an owl without a box.
constexpr int kSpoiled = 3 * kEach;

std::vector<Scene> draw_scenes(size_t count, uint64_t seed) {
  std::vector<Scene> scenes(count);
  parallel_for(count, 0, [&](size_t i) { scenes[i] = draw_owl_scene(Random(seed).fork(i), 1); });
  return scenes;
}

void spoil(std::span<Scene> scenes) {
  for (int i = 0; i < kEach; ++i) {
    Box& moved = scenes[i].boxes[0];
    moved.x += (moved.x < 130 ? 0.6 : -0.6) * moved.width;
    Box& grown = scenes[kEach + i].boxes[0];
    grown = {grown.x - grown.width / 2, grown.y - grown.height / 2, 2 * grown.width, 2 * grown.height};
    std::vector<Box>& boxes = scenes[2 * kEach + i].boxes;
    boxes.push_back({boxes[0].x < 100 ? 260.0 : 10.0, 100, 45, 55});
    scenes[3 * kEach + i].boxes.clear();
  }
}

// A model that has learnt from data with those faults.
class Pages : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    scenes = draw_scenes(160, 1);
    spoil(scenes);
    trained = train(scenes, {.effort = Effort::fast});
  }

  static inline std::vector<Scene> scenes;
  static inline Trained trained;
  const Detector detector{trained.cascade};
};

TEST_F(Pages, AReviewPutsTheSpoiledBoxesAndTheUnboxedObjectsFirst) {
  const Review seen = review(detector, as_dataset(scenes));
  EXPECT_EQ(seen.images, scenes.size());
  ASSERT_GE(seen.suspects.size(), kSpoiled - 1);
  const auto first = std::span(seen.suspects).first(std::min<size_t>(seen.suspects.size(), kSpoiled + 2));
  EXPECT_GE(std::ranges::count_if(first, [](const Suspect& box) { return box.image < kSpoiled; }),
            kSpoiled - 1);
  ASSERT_GE(seen.hardest_negatives.size(), kEach);
  EXPECT_GE(std::ranges::count_if(std::span(seen.hardest_negatives).first(kEach),
                                  [](const FalseAlarm& alarm) { return alarm.image / kEach == 3; }),
            kEach - 1);
}

TEST_F(Pages, AReviewKeepsToItsBudgetAndStillSeesBackgrounds) {
  Dataset data = as_dataset(scenes);
  data.images.resize(50'000, data.images.back());
  data.images.resize(100'000, data.images[kSpoiled]);
  const Review seen = review(detector, data, {.budget = 5e6});
  EXPECT_THAT(seen.images, AllOf(testing::Gt(30), testing::Lt(300)));
  EXPECT_THAT(seen.boxes, AllOf(testing::Gt(seen.images / 2), testing::Lt(seen.images)));
}

TEST_F(Pages, TheTrainingReportHasEveryPartOnAnyNumberOfThreads) {
  const std::string page = training_report(trained, scenes, {"owl.xml"});
  for (const char* part : {"<h1>owl.xml", "What to do next", "The mean object", "misplaced?",
                           "Hardest negatives", "Hit rate", "On held-out images"})
    EXPECT_THAT(page, HasSubstr(part));
  EXPECT_THAT(page, Not(testing::ContainsRegex("[\" ,>-](nan|inf)[\"% ,<]")));
  EXPECT_TRUE(page == training_report(trained, scenes, {"owl.xml", /*threads=*/1}));
}

TEST_F(Pages, TheTrainingReportNeedsNoImages) {
  EXPECT_THAT(training_report(trained, Dataset()),
              AllOf(HasSubstr("Hit rate"), Not(HasSubstr("mislabelled"))));
  const Dataset gone{{{.path = "gone.png", .size = {99, 99}, .boxes = {{0, 0, 50, 50}}}}};
  EXPECT_THAT(training_report(trained, gone), Not(HasSubstr("mislabelled")));
}

TEST_F(Pages, AnEvaluationNamesItsMistakesAndForgivesIgnoredBoxes) {
  std::vector<Scene> unseen = draw_scenes(4, 2);
  ASSERT_EQ(evaluate(detector, unseen).kept.f1, 1);
  const Box owl = unseen[1].boxes[0];
  unseen[1].boxes.clear();
  unseen[2].boxes.push_back({0, 0, 8, 8});
  const Evaluation evaluation = evaluate(detector, unseen);
  EXPECT_EQ(evaluation.worst_false_alarms.at(0).image, 1);
  EXPECT_THAT(evaluation.object_results.at(2), testing::FieldsAre(2, Box{0, 0, 8, 8}, std::nullopt, false));
  EXPECT_THAT(evaluation_report({{{"owl", evaluation}}}, unseen),
              AllOf(HasSubstr("<h2>1 false alarm</h2>"), HasSubstr("<span>image 1</span>"),
                    HasSubstr("<h2>1 miss</h2>"), HasSubstr("<b>not seen</b><span>image 2</span>")));
  EXPECT_THROW(evaluation_report({{{"owl", evaluation}}}, scenes), Error);

  unseen[1].ignored = {owl};
  const Evaluation forgiving = evaluate(detector, unseen);
  EXPECT_EQ(forgiving.kept.false_alarms, 0);
  EXPECT_EQ(forgiving.kept.found, 3);
  EXPECT_DOUBLE_EQ(forgiving.ap, 0.75);
}

TEST_F(Pages, ModelsEvaluatedTogetherScoreAsTheyDoAlone) {
  Cascade bare = trained.cascade;
  bare.extras.reset();
  const std::vector<Detector> detectors = {detector, Detector(bare)};
  const std::span some = std::span(scenes).first(20);
  const std::vector<Evaluation> together = evaluate_each(detectors, as_dataset(some));
  for (size_t i = 0; i < detectors.size(); ++i)
    EXPECT_EQ(to_json(together.at(i)), to_json(evaluate(detectors[i], some)));
  EXPECT_NE(to_json(together[0]), to_json(together[1]));
}

}  // namespace
}  // namespace haarrier
