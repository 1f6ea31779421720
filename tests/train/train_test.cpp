#include "haarrier/train.h"

#include <gmock/gmock.h>

#include "haarrier/error.h"
#include "haarrier/image_file.h"
#include "haarrier/simd.h"
#include "image/painter.h"
#include "image/resize.h"
#include "samples/backgrounds.h"
#include "samples/demo_scenes.h"
#include "samples/view.h"
#include "support/files.h"
#include "support/printing.h"
#include "train/holdout.h"
#include "train/miner.h"
#include "train/open_cascade.h"
#include "train/symmetry.h"

namespace haarrier {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Scene> owl_scenes(size_t count, uint64_t seed) {
  std::vector<Scene> scenes;
  while (scenes.size() < count) scenes.push_back(draw_owl_scene(Random(seed).fork(scenes.size()), 2));
  return scenes;
}

// Scenes as the parts of training take them.
struct Borrowed {
  explicit Borrowed(const std::vector<Scene>& scenes) : lazy(borrow_scenes(scenes)) {
    for (const LazyScene& scene : lazy) pointers.push_back(&scene);
  }

  std::vector<LazyScene> lazy;
  std::vector<const LazyScene*> pointers;
};

double ap_on_new_owls(const Trained& trained) {
  return evaluate(Detector(trained.cascade), owl_scenes(40, 99)).ap;
}

constexpr int kFewStages = 10;

TEST(Training, TheSeedAloneDecidesTheModel) {
  const std::vector<Scene> scenes = owl_scenes(48, 1);
  TrainOptions options{.effort = Effort::fast, .most_stages = 7, .threads = 1};
  const Trained on_one = train(scenes, options);
  EXPECT_THAT(on_one.summary.stop_reason, HasSubstr("as many stages"));
  EXPECT_EQ(on_one.cascade.stages.size(), 7);

  const Simd before = active_simd();
  use_simd(std::min(before, Simd::sse4));
  options.threads = 2;
  std::vector<double> progress;
  options.on_progress = [&](const TrainProgress& now) { progress.push_back(now.done); };
  EXPECT_TRUE(train(scenes, options).cascade == on_one.cascade);
  use_simd(before);
  EXPECT_GT(progress.size(), 7);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));

  options.seed = 2;
  options.refiner = false;
  EXPECT_FALSE(train(scenes, options).cascade.stages == on_one.cascade.stages);
}

TEST(Training, EveryKindOfFeatureFindsNewObjects) {
  const std::vector<Scene> scenes = owl_scenes(60, 1);
  for (const FeatureSet features : {FeatureSet::tilted, FeatureSet::lbp}) {
    const Trained trained =
        train(scenes, {.features = features, .effort = Effort::fast, .most_stages = kFewStages});
    EXPECT_EQ(trained.cascade.kind == FeatureKind::lbp, features == FeatureSet::lbp);
    EXPECT_GT(ap_on_new_owls(trained), 0.95);
  }
}

TEST(Training, LearnsFromAFewTightCropsAndSaysHowLittleToExpect) {
  std::vector<Scene> crops;
  for (const Scene& scene : owl_scenes(10, 1)) {
    for (const Box& box : scene.boxes) {
      const GrayView view = scene.image;
      crops.push_back(
          {resize(view.crop(intersect(to_rect(box), view.bounds())), {40, 40}), {{0, 0, 40, 40}}});
    }
  }
  const Trained trained = train(crops, {.effort = Effort::fast, .most_stages = kFewStages});
  EXPECT_FALSE(trained.summary.validation);
  EXPECT_GT(trained.summary.generated_backgrounds, 0);
  EXPECT_THAT(trained.summary.advice, testing::Contains(HasSubstr("Expect little")));
  EXPECT_GT(ap_on_new_owls(trained), 0.8);
}

TEST(Training, FindsObjectsSmallerThanItsWindow) {
  const auto shrunk = [](std::vector<Scene> scenes) {
    for (Scene& scene : scenes) {
      scene.image = resize(scene.image, {160, 120});
      for (Box& box : scene.boxes) box = {box.x / 2, box.y / 2, box.width / 2, box.height / 2};
    }
    return scenes;
  };
  const Trained trained = train(shrunk(owl_scenes(80, 1)),
                                {.window = Size{28, 28}, .effort = Effort::fast, .most_stages = kFewStages});
  EXPECT_GT(evaluate(Detector(trained.cascade), shrunk(owl_scenes(40, 99))).kept.recall, 0.9);
}

TEST(Training, RefusesWhatItCannotLearnFrom) {
  const auto refuses = [](const std::vector<Scene>& scenes, const char* cause) {
    EXPECT_THAT([&] { train(scenes, {.effort = Effort::fast}); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses({{GrayImage({50, 50})}}, "no boxes");
  refuses({{GrayImage({50, 50}), {{60, 0, 10, 10}}}}, "covers none");
  refuses({{GrayImage({90, 90}), {{10, 10, 30, 30}}}}, "too flat");
  refuses({{GrayImage({90, 90}), {{10, 10, 2, 2}}}}, "too small to be found");
}

TEST(Symmetry, OwlsMayBeMirroredButArrowsMayNot) {
  std::vector<Scene> arrows;
  for (uint64_t i = 0; i < 20; ++i) {
    Scene& scene = arrows.emplace_back(Scene{draw_background({100, 100}, Random(i)), {{25, 25, 50, 50}}});
    Painter painter(scene.image, turned(place_over(scene.boxes[0], {2, 2}), 90));
    painter.rectangle(0, 0.4, 0.2, 0.5, 250);
    painter.wedge(0, 0, 0.8, -0.9, 250);
  }
  const auto is_safe = [](const std::vector<Scene>& scenes) {
    const Recipe recipe = choose_recipe(Borrowed(scenes).pointers, {});
    return is_safe_to_mirror(list_objects(Borrowed(scenes).pointers, recipe.features.window), recipe,
                             Random(1));
  };
  EXPECT_TRUE(is_safe(owl_scenes(20, 1)));
  EXPECT_FALSE(is_safe(arrows));
}

TEST(Symmetry, APicturesOutlineAndPatternBothCount) {
  const GrayImage black({90, 60});
  GrayImage disc = black;
  Painter(disc, {45, 30}).ellipse(0, 0, 25, 25, 255);
  GrayImage aside = black;
  Painter(aside, {25, 30}).ellipse(0, 0, 20, 25, 255);
  EXPECT_GT(likeness_to_mirror_image(disc, {}), 0.99);
  EXPECT_GT(likeness_to_mirror_image(black, disc), 0.99);
  EXPECT_LT(likeness_to_mirror_image(aside, {}), 0);
  EXPECT_LT(likeness_to_mirror_image(black, aside), 0);
}

TEST(Recipe, SizesFollowTheObjectsButNotAStrayBoxOrACropsResolution) {
  std::vector<Scene> scenes(20, {GrayImage({300, 300}), {{10, 10, 100, 100}}});
  scenes[3].boxes.push_back({200, 200, 3, 3});
  const Recipe photos = choose_recipe(Borrowed(scenes).pointers, {});
  EXPECT_EQ(photos.first_scale, 1);
  EXPECT_EQ(photos.out_of_reach, 1);
  EXPECT_EQ(photos.smallest_object, (Size{80, 80}));

  for (Scene& scene : scenes) scene.boxes = {{0, 0, 300, 300}};
  const Recipe crops = choose_recipe(Borrowed(scenes).pointers, {});
  EXPECT_EQ(crops.smallest_object, crops.features.window);
  EXPECT_LT(choose_recipe(Borrowed(scenes).pointers, {.window = Size{512, 512}}).positives, 300);
}

TEST(Holdout, TakesRunsOfBothKindsAndLosesNoScene) {
  for (size_t count = 80; count < 2000; count += 97) {
    std::vector<LazyScene> scenes(count);
    for (size_t i = 0; i < count / 2; ++i) scenes[i].boxes = {{0, 0, 1, 1}};
    const Holdout holdout = hold_out(scenes);
    EXPECT_EQ(holdout.training.size() + holdout.validation.size(), count);
    EXPECT_NEAR(holdout.validation.size(), count / 8.0, 2);
    int runs = 0;
    for (size_t i = 0; i < holdout.validation.size(); ++i)
      runs += i == 0 || holdout.validation[i] != holdout.validation[i - 1] + 1;
    EXPECT_LE(runs, 12);
    EXPECT_FALSE(holdout.validation.front()->boxes.empty());
    EXPECT_TRUE(holdout.validation.back()->boxes.empty());
  }
}

TEST(Mining, LeavesObjectsAloneInEveryViewAndSuspectsOutsideBackgrounds) {
  std::vector<Scene> scenes = owl_scenes(2, 1);
  const PreparedCascade open(open_cascade(FeatureKind::haar, {30, 30}));
  std::vector<Scene> in_order;
  const auto mine = [&](double suspect_sum) {
    const Borrowed borrowed(scenes);
    Miner miner(borrowed.pointers, kViews, Random(1), {2});
    in_order = {miner.scenes()[0]->load(), miner.scenes()[1]->load()};
    return miner.mine(
        open, {.count = 3000, .most_windows = 1e5, .expected_rate = 1e-9, .suspect_sum = suspect_sum});
  };
  const Mined mined = mine(INFINITY);
  ASSERT_GE(mined.origins.size(), 3000);
  for (size_t i = 0; i < mined.origins.size(); i += 50) {
    const Origin& origin = mined.origins[i];
    for (const Box& box : view_of(in_order[origin.scene_index], origin.view).boxes)
      EXPECT_LT(iou(box, to_box(origin.box)), 0.3);
  }
  for (Scene& scene : scenes) scene = {resize(scene.image, {80, 60})};
  EXPECT_TRUE(mine(0).patches.empty());
  for (Scene& scene : scenes) scene.is_background = true;
  EXPECT_FALSE(mine(0).patches.empty());

  for (Scene& scene : scenes) scene.ignored = {{0, 0, 35, 60}};
  const Mined beside = mine(0);
  EXPECT_FALSE(beside.origins.empty());
  for (const Origin& origin : beside.origins) {
    const Box place = view_of(in_order[origin.scene_index], origin.view).ignored[0];
    EXPECT_LT(intersect(place, to_box(origin.box)).area(), 0.3 * origin.box.area());
  }
}

TEST(Views, CarryTheirBoxesAlong) {
  Scene scene{GrayImage({70, 50}), {{10, 5, 3, 2}}, false, {{10, 5, 3, 2}}};
  for (int y = 5; y < 7; ++y) std::fill_n(scene.image.row(y) + 10, 3, 255);
  for (int view = 0; view < kViews; ++view) {
    const Scene seen = view_of(scene, view);
    const Rect box = to_rect(seen.boxes[0]);
    const uint8_t ink = view < 8 ? 255 : 0;
    EXPECT_EQ(box.area(), 6);
    EXPECT_EQ(seen.ignored, seen.boxes);
    EXPECT_TRUE(seen.image.row(box.y)[box.x] == ink &&
                seen.image.row(box.bottom() - 1)[box.right() - 1] == ink)
        << view;
  }
}

TEST(Loading, ShrinksLargeImagesForTrainingOnlyAsFarAsTheirObjectsAllow) {
  const test::TempDir folder;
  write_image(folder / "large.png", GrayImage({2000, 1000}));
  const auto load = [&](const Box& box) {
    return load_scenes({{{folder / "large.png", {2000, 1000}, {box}}}}, SceneSize::for_training)[0];
  };
  EXPECT_EQ(load({400, 200, 600, 600}).boxes[0], (Box{200, 100, 300, 300}));
  EXPECT_EQ(load({400, 200, 60, 60}).image.size(), (Size{2000, 1000}));
}

}  // namespace
}  // namespace haarrier
