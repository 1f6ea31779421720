#include "haarrier/tracker.h"

#include <gmock/gmock.h>

#include "detect/landmark.h"
#include "detect/partial_scan.h"
#include "haarrier/draw.h"
#include "haarrier/error.h"
#include "support/printing.h"
#include "support/random_inputs.h"

namespace haarrier {
namespace {

Cascade any_cascade(Random& random) {
  return test::random_cascade(random,
                              test::random_shape(random, static_cast<FeatureKind>(random.between(0, 2))));
}

TEST(PartialScan, FindsAFullScansWindowsAroundAPlace) {
  size_t compared = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const PreparedCascade prepared(any_cascade(random));
    const GrayImage image = test::random_image(random, {random.between(60, 700), random.between(60, 120)});
    const DetectOptions options{.scale_factor = 1.3};
    std::vector<Layer> layers;
    plan_pyramid(prepared.cascade, image.size(), options, layers);
    for (Layer& layer : layers) layer.skips = false;  // Which are skipped depends on where a row begins.
    PartialScan whole(prepared, image, options, layers);
    for (int i = 0; i < std::ssize(layers); ++i) whole.ask_for_layer(i);
    whole.run();
    const std::span<const Window> all = whole.windows();
    if (all.empty()) continue;

    const Window& wanted = all[random.between(0, static_cast<int>(all.size()) - 1)];
    PartialScan part(prepared, image, options, layers);
    part.ask_around(to_box(wanted.box), 1);
    part.run();
    const std::span<const Window> some = part.windows();
    EXPECT_TRUE(std::ranges::binary_search(some, wanted, comes_before)) << "seed " << seed;
    EXPECT_TRUE(std::ranges::includes(all, some, comes_before)) << "seed " << seed;
    compared += some.size() < all.size();
  }
  EXPECT_GT(compared, 15);
}

TEST(Tracker, GivesTheDetectorsBoxesIfItScansEveryFrameAndDoesNotSmooth) {
  size_t found = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Detector detector(any_cascade(random));
    const DetectOptions options{.scale_factor = 1.3,
                                .grouping = seed % 2 ? Grouping::opencv : Grouping::score,
                                .region = Rect{5, 7, 70, 60}};
    Tracker tracker({detector, options}, {.scan_interval = 1, .smooth = false});
    for (int frame = 0; frame < 3; ++frame) {
      const GrayImage image = test::random_image(random, {90, 70});
      const std::vector<DetectedObject> objects = tracker.update(image);
      EXPECT_THAT(std::vector<Detection>(objects.begin(), objects.end()),
                  testing::UnorderedElementsAreArray(detector.detect(image, options)));
      found += objects.size();
    }
  }
  EXPECT_GT(found, 20);
}

TEST(Tracker, CopesWithFramesOfAnySizeAndRefusesBadOptions) {
  Random random(1);
  const ObjectSearch search{Detector(test::random_cascade(random, {}))};
  Tracker tracker(search);
  for (const Size size : {Size{80, 60}, {80, 60}, {13, 200}, {13, 200}}) {
    const GrayImage image = test::random_image(random, size);
    for (const DetectedObject& object : tracker.update(image))
      EXPECT_EQ(intersect(object.box, GrayView(image).bounds()), object.box);
  }
  EXPECT_THAT(tracker.update(GrayImage({1, 1})), testing::IsEmpty());
  EXPECT_THAT(tracker.update({}), testing::IsEmpty());
  EXPECT_THROW(Tracker(search, {.scan_interval = 0}), Error);
}

TEST(Landmark, FollowsAPictureThatMoves) {
  Random random(3);
  GrayImage scene({300, 300});
  for (uint8_t& pixel : scene.pixels) pixel = random.between(0, 255);
  Mipmap mipmap;
  mipmap.reset(GrayView(scene).crop({50, 50, 200, 200}));
  Landmark mark(mipmap, {80, 80, 32, 32});
  mipmap.reset(GrayView(scene).crop({74, 38, 200, 200}));
  mark.follow(mipmap);
  EXPECT_EQ(mark.box(), (Box{56, 92, 32, 32}));
}

TEST(Parts, UnderOpenCvsGroupingAreThoseOfTheParentsPixels) {
  size_t found = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const PartModel model{"part", Detector(test::random_cascade(random, {})), 0.2, 0.5};
    const GrayImage image = test::random_image(random, {150, 150});
    const Rect parent{random.between(0, 50), random.between(0, 50), 100, 100};
    std::vector<Part> expected;
    for (Detection part :
         model.detector.detect(GrayView(image).crop(parent),
                               {.min_size = {20, 20}, .max_size = {50, 50}, .grouping = Grouping::opencv})) {
      part.box = {part.box.x + parent.x, part.box.y + parent.y, part.box.width, part.box.height};
      expected.push_back({part});
    }
    EXPECT_EQ(find_parts(image, {parent}, {&model, 1}, {.grouping = Grouping::opencv}), expected);
    found += expected.size();
  }
  EXPECT_GT(found, 10);
}

TEST(Drawing, OutlinesObjectsAndPartsEvenAtTheEdge) {
  const RgbImage blank({120, 90}, 128);
  RgbImage image = blank;
  const DetectedObject object{{{-5, -5, 90, 80}, 0.5}, 12, {{{{30, 40, 20, 20}}}}};
  draw_objects(image, {&object, 1});
  const auto is_inked = [&](int x, int y) { return image.row(y)[3 * x] != 128; };
  EXPECT_TRUE(is_inked(84, 30) && is_inked(40, 74) && is_inked(30, 50) && is_inked(49, 50) &&
              is_inked(20, 5));
  EXPECT_FALSE(is_inked(40, 50) || is_inked(70, 30) || is_inked(100, 80));
}

}  // namespace
}  // namespace haarrier
