#include <gmock/gmock.h>

#include "base/random.h"
#include "detect/group_opencv.h"
#include "detect/group_score.h"
#include "support/printing.h"
#include "support/reference.h"

namespace haarrier {
namespace {

using testing::ElementsAre;

void group_by_score(std::span<const Detection> windows, std::vector<Detection>& found) {
  merge_windows(windows, found);
  keep_distinct(found);
}

// Crowds of windows on a grid, as a scan gives them, or of any sizes in any order.
std::vector<Detection> random_windows(Random& random) {
  std::vector<Detection> windows;
  const bool regular = random.chance(0.5);
  for (int crowd = random.between(1, 25); crowd > 0; --crowd) {
    const Rect middle{random.between(-50, 300), random.between(-50, 300), 10 * random.between(1, 9), 0};
    for (int i = random.between(1, 20); i > 0; --i) {
      const int width = middle.width + 3 * random.between(0, 3);
      windows.push_back({{middle.x + 2 * random.between(0, 9), middle.y + 2 * random.between(0, 3), width,
                          regular ? width : width + random.between(-5, 5)},
                         1,
                         1,
                         random.within(5)});
    }
  }
  return windows;
}

TEST(OpenCvGrouping, MatchesTheAllPairsReference) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::vector<Detection> windows = random_windows(random);
    const int min_neighbors = random.between(0, 4);
    const double tolerance = random.chance(0.5) ? 0.2 : random.uniform(0, 0.8);
    std::vector<Detection> found;
    group_like_opencv(windows, min_neighbors, tolerance, found);
    ASSERT_EQ(reference::without_scores(found),
              reference::without_scores(reference::group(windows, min_neighbors, tolerance)))
        << "seed " << seed;
  }
}

TEST(OpenCvGrouping, MultipliesByTheReciprocalOfTheCount) {
  std::vector<Detection> windows(7, {{6, 0, 50, 50}, 1, 1, 0});
  windows.resize(14, {{7, 0, 50, 50}, 1, 1, 0});
  std::vector<Detection> found;
  group_like_opencv(windows, 3, 0.2, found);
  EXPECT_THAT(found, ElementsAre(Detection{{7, 0, 50, 50}, 14, 14, 0}));
}

TEST(ScoreGrouping, AveragesByEvidenceAndListsTheStrongestFirst) {
  const std::vector<Detection> windows = {
      {{200, 0, 40, 40}, 3.5, 1, 9}, {{10, 10, 40, 40}, 3, 1, 2}, {{14, 10, 44, 44}, 1, 1, 1}};
  std::vector<Detection> found;
  group_by_score(windows, found);
  EXPECT_THAT(found, ElementsAre(Detection{{11, 10, 41, 41}, 4, 2, 2}, windows[0]));
}

TEST(ScoreGrouping, DropsAWeakerBoxInsideAStrongerOneButKeepsANeighbour) {
  const std::vector<Detection> windows = {
      {{0, 0, 100, 100}, 5, 1, 0}, {{30, 30, 25, 25}, 4, 1, 0}, {{85, 0, 100, 100}, 1, 1, 0}};
  std::vector<Detection> found;
  group_by_score(windows, found);
  EXPECT_THAT(found, ElementsAre(windows[0], windows[2]));
}

TEST(ScoreGrouping, NeverReturnsBoxesThatMostlyOverlap) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<Detection> found;
    group_by_score(random_windows(random), found);
    ASSERT_FALSE(found.empty());
    for (size_t i = 1; i < found.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        ASSERT_LE(iou(found[i].box, found[j].box), 0.3) << "seed " << seed;
        ASSERT_GE(found[j].score, found[i].score);
      }
    }
  }
}

}  // namespace
}  // namespace haarrier
