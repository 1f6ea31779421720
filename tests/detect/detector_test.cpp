#include "haarrier/detector.h"

#include <gmock/gmock.h>

#include <cmath>
#include <thread>

#include "allocations.h"
#include "haarrier/error.h"
#include "support/printing.h"
#include "support/random_inputs.h"
#include "support/simd.h"

namespace haarrier {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr DetectOptions kRaw{.grouping = Grouping::opencv, .min_neighbors = 0};

// Finds a light square that fills the middle third of the window.
Cascade spot_cascade() {
  const Feature spot{{{{{0, 0, 12, 12}, -1}, {{4, 4, 4, 4}, 9}}}};
  return {.window = {12, 12}, .features = {spot}, .stages = {{{{{{.threshold = 2.2F}}, {-1, 1}}}, 0}}};
}

GrayImage spots(std::initializer_list<Rect> objects) {
  GrayImage image({400, 300}, 40);
  for (const Rect& r : objects) {
    for (int y = r.height / 3; y < 2 * r.height / 3; ++y)
      std::fill_n(image.row(r.y + y) + r.x + r.width / 3, r.width / 3, 220);
  }
  return image;
}

MATCHER_P(Frames, object, "") { return iou(arg.box, object) > 0.6; }

constexpr Rect kSmall{30, 40, 36, 36};
constexpr Rect kLarge{200, 100, 120, 120};

// A random cascade and an image in which it finds a fair number of windows.
std::pair<Cascade, GrayImage> fruitful_case(Random& random, FeatureKind kind, Size size) {
  for (;;) {
    Cascade cascade = test::random_cascade(random, test::random_shape(random, kind));
    GrayImage image = test::random_image(random, size);
    const size_t found = Detector(cascade).detect(image, kRaw).size();
    if (found > 50 && found < 20000) return {std::move(cascade), std::move(image)};
  }
}

TEST(Detector, FindsEachObjectOnceInEitherGrouping) {
  const Detector detector(spot_cascade());
  for (const Grouping grouping : {Grouping::score, Grouping::opencv}) {
    EXPECT_THAT(detector.detect(spots({kSmall, kLarge}), {.grouping = grouping}),
                testing::UnorderedElementsAre(Frames(kSmall), Frames(kLarge)));
  }
}

TEST(Detector, FindsNothingInAnEmptyOrTinyImage) {
  const Detector detector(spot_cascade());
  EXPECT_THAT(detector.detect({}), IsEmpty());
  EXPECT_THAT(detector.detect(GrayImage({11, 500})), IsEmpty());
}

TEST(Detector, AModelsOwnThresholdReplacesTheNeighbourCount) {
  const GrayImage image = spots({kSmall});
  Cascade cascade = spot_cascade();
  cascade.extras = {{.slope = 1, .offset = -20, .min_score = 0.5}};
  const Detector strict(cascade);
  EXPECT_THAT(strict.detect(image), IsEmpty());
  EXPECT_THAT(strict.detect(image, {.min_score = 0}), ElementsAre(Frames(kSmall)));
  EXPECT_THAT(strict.detect(image, {.grouping = Grouping::opencv}), ElementsAre(Frames(kSmall)));
  EXPECT_THAT(Detector(spot_cascade()).detect(image, {.min_neighbors = 1000}), IsEmpty());
}

TEST(Detector, ExtrasReachObjectsThatAreSmallerThanTheWindowOrCutByTheEdge) {
  Cascade cascade = spot_cascade();
  const Rect tiny{90, 90, 6, 6};
  const Rect cut{-12, 150, 48, 48};
  const GrayImage image = spots({tiny, cut});
  const auto finds = [&](const Rect& object) {
    const std::vector<Detection> found = Detector(cascade).detect(image, {.min_score = 0});
    return std::any_of(found.begin(), found.end(), [&](const Detection& d) {
      return iou(d.box, intersect(object, {0, 0, 400, 300})) > 0.6;
    });
  };
  cascade.extras = Extras{};
  EXPECT_FALSE(finds(tiny) || finds(cut));
  cascade.extras = {.first_scale = 0.4, .margin = 4};
  EXPECT_TRUE(finds(tiny));
  EXPECT_TRUE(finds(cut));
}

TEST(Detector, ASoftStageLowersTheScoreAndOnlyOpenCvsGroupingHeedsIt) {
  Cascade cascade = spot_cascade();
  cascade.extras = Extras{};
  const GrayImage image = spots({kSmall});
  const double plain = Detector(cascade).detect(image).at(0).score;
  cascade.stages.push_back({cascade.stages[0].trees, 5, 0, true});
  cascade.extras->soft_stages = 1;
  const Detector detector(cascade);
  EXPECT_THAT(detector.detect(image, {.grouping = Grouping::opencv}), IsEmpty());
  EXPECT_THAT(
      detector.detect(image),
      ElementsAre(testing::AllOf(Frames(kSmall), testing::Field(&Detection::score, testing::Lt(plain)))));
}

TEST(Detector, WithAnyExtrasGivesTheSameOnEveryTargetAndThreadCount) {
  size_t found = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    test::CascadeShape shape = test::random_shape(random, static_cast<FeatureKind>(seed % 3));
    shape.branching = false;
    Cascade cascade = test::random_cascade(random, shape);
    cascade.extras = test::random_extras(random, cascade.window);
    cascade.extras->soft_stages = random.between(0, static_cast<int>(cascade.stages.size()) - 1);
    const Detector detector(cascade);
    const GrayImage image = test::random_image(random, {random.between(1, 130), random.between(1, 90)});
    DetectOptions options{
        .scale_factor = 1.4, .min_score = 0, .rotate = seed % 5 == 0 ? 20.0 : 0, .threads = 1};
    const std::vector<Detection> expected = detector.detect(image, options);
    found += expected.size();
    test::on_every_simd([&] {
      ++options.threads;
      EXPECT_EQ(detector.detect(image, options), expected) << "seed " << seed;
    });
  }
  EXPECT_GT(found, 30);
}

TEST(Detector, RotatedSearchFindsEachObjectOnceAlongALongImage) {
  GrayImage strip({1500, 60}, 40);
  // One lies on the seam of two pieces.
  for (const int x : {100, 250, 900, 1460}) {
    for (int y = 24; y < 36; ++y) std::fill_n(strip.row(y) + x, 12, 220);
  }
  const auto at = [](int x) { return Frames(Rect{x - 12, 12, 36, 36}); };
  EXPECT_THAT(Detector(spot_cascade()).detect(strip, {.rotate = 45}),
              testing::UnorderedElementsAre(at(100), at(250), at(900), at(1460)));
}

TEST(Detector, LargestOnlyGivesTheLargestOfAFullSearch) {
  const Detector detector(spot_cascade());
  const GrayImage image = spots({kSmall, kLarge});
  for (const Grouping grouping : {Grouping::score, Grouping::opencv}) {
    std::vector<Detection> all = detector.detect(image, {.grouping = grouping});
    std::erase_if(all, [](const Detection& found) { return found.box.width < 80; });
    EXPECT_EQ(detector.detect(image, {.grouping = grouping, .largest_only = true}), all);
  }
  EXPECT_THAT(detector.detect(spots({kSmall}), {.largest_only = true}), ElementsAre(Frames(kSmall)));
  EXPECT_THAT(detector.detect(spots({}), {.largest_only = true}), IsEmpty());
}

TEST(Detector, ARegionIsSearchedAsACropInImageCoordinates) {
  Random random(1);
  const auto [cascade, image] = fruitful_case(random, FeatureKind::haar, {300, 200});
  const Detector detector(cascade);
  DetectOptions options = kRaw;
  options.region = {37, 21, INT32_MAX, 150};
  std::vector<Detection> expected = detector.detect(GrayView(image).crop({37, 21, 263, 150}), kRaw);
  ASSERT_FALSE(expected.empty());
  for (Detection& found : expected)
    found.box = {found.box.x + 37, found.box.y + 21, found.box.width, found.box.height};
  EXPECT_EQ(detector.detect(image, options), expected);
  options.region = {2000000000, 0, 2000000000, 50};
  EXPECT_THAT(detector.detect(image, options), IsEmpty());
}

TEST(Detector, AMaskDropsExactlyTheWindowsCentredOnItsZeros) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const auto both = fruitful_case(random, static_cast<FeatureKind>(seed % 3), {700, 100});
    const Detector detector(both.first);
    const GrayImage& image = both.second;
    GrayImage mask(image.size());
    for (uint8_t& pixel : mask.pixels) pixel = random.chance(0.3) ? 1 : 0;
    // A box that was clipped no longer shows its centre.
    const auto is_clipped = [&](const Detection& d) {
      return d.box.right() == image.width || d.box.bottom() == image.height;
    };
    std::vector<Detection> expected = detector.detect(image, kRaw);
    std::erase_if(expected, [&](const Detection& d) {
      return is_clipped(d) || mask.row(d.box.y + d.box.height / 2)[d.box.x + d.box.width / 2] == 0;
    });
    DetectOptions options = kRaw;
    options.mask = mask;
    test::on_every_simd([&] {
      std::vector<Detection> found = detector.detect(image, options);
      std::erase_if(found, is_clipped);
      EXPECT_EQ(found, expected) << "seed " << seed;
    });
  }
}

TEST(Detector, CascadesThatShareAPyramidFindWhatEachWouldAlone) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    auto [first, image] =
        fruitful_case(random, FeatureKind::haar, {random.between(100, 700), random.between(80, 250)});
    std::vector<Detector> detectors = {Detector(first)};
    for (const FeatureKind kind : {FeatureKind::lbp, FeatureKind::hog, FeatureKind::haar}) {
      Cascade other = test::random_cascade(random, test::random_shape(random, kind));
      if (random.chance(0.4)) other.extras = test::random_extras(random, other.window);
      detectors.emplace_back(other);
    }
    DetectOptions options = test::random_options(random, first.window);
    if (seed % 4 == 0) options.grouping = Grouping::score;
    const auto together = Detector::detect_each(detectors, image, options);
    for (size_t i = 0; i < detectors.size(); ++i)
      EXPECT_EQ(together[i], detectors[i].detect(image, options)) << "seed " << seed;
  }
}

TEST(Detector, ServesManyThreadsAtOnce) {
  Random random(2);
  const auto both = fruitful_case(random, FeatureKind::haar, {300, 300});
  const Detector detector(both.first);
  const std::vector<Detection> expected = detector.detect(both.second, {.threads = 1});
  std::vector<std::thread> threads;
  for (int count = 1; count <= 4; ++count) {
    threads.emplace_back([&, count] {
      for (int i = 0; i < 5; ++i) EXPECT_EQ(detector.detect(both.second, {.threads = count}), expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Detector, RepeatedCallsAllocateNothing) {
  Random random(3);
  for (const FeatureKind kind : {FeatureKind::haar, FeatureKind::lbp, FeatureKind::hog}) {
    auto [cascade, image] = fruitful_case(random, kind, {200, 150});
    if (kind == FeatureKind::lbp) cascade.extras = test::random_extras(random, cascade.window);
    const Detector detector(cascade);
    for (const Grouping grouping : {Grouping::score, Grouping::opencv}) {
      std::vector<Detection> found;
      const DetectOptions options{.grouping = grouping, .min_neighbors = 1, .threads = 1};
      const size_t at_start = test::allocation_count();
      detector.detect(image, options, found);
      const size_t after_first = test::allocation_count();
      detector.detect(image, options, found);
      ASSERT_TRUE(found.empty() || after_first > at_start);
      EXPECT_EQ(test::allocation_count(), after_first);
    }
  }
}

TEST(Detector, NamesABadOption) {
  const Detector detector(spot_cascade());
  const GrayImage image({100, 100});
  const GrayImage small_mask({10, 10});
  const std::pair<DetectOptions, const char*> cases[] = {{{.scale_factor = 1}, "must be above 1"},
                                                         {{.scale_factor = NAN}, "must be above 1"},
                                                         {{.scale_factor = 1.0000001}, "pyramid levels"},
                                                         {{.min_size = {-1, 5}}, "negative"},
                                                         {{.rotate = -5}, "from 0 to 360"},
                                                         {{.min_score = 2}, "between 0 and 1"},
                                                         {{.mask = small_mask}, "the mask is 10x10"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { detector.detect(image, bad.first); }, ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
}

}  // namespace
}  // namespace haarrier
