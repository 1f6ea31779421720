#include <gmock/gmock.h>

#include <regex>
#include <set>
#include <thread>

#include "haarrier/train.h"
#include "support/files.h"
#include "support/owls.h"
#include "train/background_choice.h"
#include "train/calibration.h"
#include "train/open_cascade.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct GivenUp : std::exception {};

class Survival : public testing::Test {
 protected:
  void give_up_at(int stages) {
    options.on_progress = [=](const TrainProgress& progress) {
      if (progress.stages == stages) throw GivenUp();
    };
    EXPECT_THROW(train(owls, options), GivenUp);
    options.on_progress = {};
  }

  // The least that the training says it needs.
  uint64_t least_memory() const {
    TrainOptions starved = options;
    starved.memory = 1;
    try {
      train(owls, starved);
    } catch (const Error& error) {
      if (std::cmatch found; std::regex_search(error.what(), found, std::regex("needs (\\d+) MB")))
        return std::stoull(found[1]) << 20;
    }
    ADD_FAILURE() << "no amount was named";
    return 0;
  }

  test::TempDir folder;
  Dataset owls = read_dataset(test::write_owls(folder.path(), 48));
  std::vector<std::string> notes;
  TrainOptions options{.window = Size{12, 12},
                       .effort = Effort::fast,
                       .mirror = true,
                       .most_stages = 7,
                       .refiner = false,
                       .on_note = [this](const std::string& note) { notes.push_back(note); },
                       .checkpoint = folder / "state"};
};

TEST_F(Survival, NeitherBreaksNorMemoryNorThreadsChangeTheModel) {
  options.refiner = true;
  options.on_trained = [&](const Trained&) { EXPECT_TRUE(fs::exists(options.checkpoint)); };
  const Trained unbroken = train(load_scenes(owls, SceneSize::for_training), options);
  EXPECT_FALSE(fs::exists(options.checkpoint));

  give_up_at(2);
  int stages = 0;
  options.on_progress = [&](const TrainProgress& progress) { stages = progress.stages; };
  options.should_stop = [&] { return stages >= 6; };
  const Trained hasty = train(owls, options);
  EXPECT_TRUE(hasty.summary.stopped_early);
  EXPECT_EQ(hasty.summary.resumed_stages, 2);
  EXPECT_EQ(hasty.cascade.stages.size(), 6);
  EXPECT_GT(evaluate(Detector(hasty.cascade), owls).ap, 0.8);

  options.should_stop = {};
  options.memory = least_memory();
  const Trained resumed = train(owls, options);
  EXPECT_EQ(resumed.summary.resumed_stages, 6);
  EXPECT_TRUE(resumed.cascade == unbroken.cascade);
  EXPECT_FALSE(fs::exists(options.checkpoint));
}

TEST_F(Survival, AnotherRunsCheckpointIsNamedAndPassedOver) {
  options.most_stages = 3;
  give_up_at(1);
  GrayImage image = read_gray(owls.images[0].path);
  image.pixels[0] ^= 1;
  write_image(owls.images[0].path, image);
  give_up_at(1);
  options.seed = 2;
  give_up_at(1);
  fs::resize_file(options.checkpoint, 1000);
  EXPECT_EQ(train(owls, options).summary.resumed_stages, 0);
  EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("other images"), HasSubstr("other options"),
                                          HasSubstr("is damaged")));

  options.checkpoint = folder / "owls.txt";
  EXPECT_THAT([&] { train(owls, options); }, ThrowsMessage<Error>(HasSubstr("is not a checkpoint")));
}

TEST_F(Survival, AnImageThatChangesWhileItIsNotKeptIsNoticed) {
  options.memory = least_memory();
  options.on_progress = [&](const TrainProgress& progress) {
    if (progress.activity != "boosting") return;
    for (const AnnotatedImage& image : owls.images) write_image(image.path, GrayImage(image.size));
  };
  EXPECT_THAT([&] { train(owls, options); }, ThrowsMessage<Error>(HasSubstr("has changed since")));
}

TEST_F(Survival, EveryDamagedImageIsNamedBeforeTrainingStarts) {
  for (const int i : {3, 40}) fs::resize_file(owls.images[i].path, 100);
  EXPECT_THAT([&] { train(owls, options); },
              ThrowsMessage<Error>(testing::AllOf(HasSubstr("owl3.pgm"), HasSubstr("owl40.pgm"))));
}

TEST_F(Survival, EveryPartReportsOnTheCallersThreadAndCanBeStopped) {
  std::set<std::string> activities;
  std::set<std::thread::id> threads;
  options.most_stages = 1;
  options.refiner = true;
  options.on_progress = [&](const TrainProgress& progress) {
    activities.emplace(progress.activity);
    threads.insert(std::this_thread::get_id());
  };
  options.should_stop = [&] { return activities.contains("training the refiner"); };
  const Trained trained = train(TrainingFiles{folder / "owls.txt"}, options);
  EXPECT_TRUE(trained.summary.stopped_early && trained.cascade.extras->refiner);
  EXPECT_THAT(activities, testing::IsSupersetOf({"reading the lists", "reading the images", "boosting"}));
  EXPECT_THAT(threads, testing::ElementsAre(std::this_thread::get_id()));

  options.should_stop = [] { return true; };
  EXPECT_THAT([&] { train(owls, options); }, ThrowsMessage<Error>(HasSubstr("before it had a stage")));
}

TEST(Calibration, CountsNothingOnIgnoredPlaces) {
  Cascade cascade = open_cascade(FeatureKind::lbp, {20, 20});
  cascade.extras = Extras();
  Scene scene{GrayImage({60, 60}), {{0, 0, 20, 20}}};
  const auto false_alarms = [&] {
    const Evaluation seen = calibrate(PreparedCascade(cascade), borrow_scenes({&scene, 1}), 0, {}).evaluation;
    return seen.curve.empty() ? 0 : seen.curve.back().false_alarms;
  };
  EXPECT_GT(false_alarms(), 0);
  scene.ignored = {{0, 0, 60, 60}};
  EXPECT_EQ(false_alarms(), 0);
}

TEST(Backgrounds, OfVeryManyAFewAreTakenButASmallFolderStaysWhole) {
  std::vector<AnnotatedImage> images(20'000, {"easy/a.jpg", {500, 400}});
  for (size_t i = 0; i < 50; ++i) images[i].path = "hard/a.jpg";
  for (size_t i = 50; i < 5050; ++i) images[i].boxes = {{0, 0, 99, 99}};
  images.back().boxes = {{0, 0, 99, 99}};
  for (size_t i = 0; i < images.size(); ++i) images[i].origin = std::to_string(i);

  EXPECT_EQ(limit_backgrounds(images, Effort::best, Random(1)).images.size(), images.size());
  const Dataset chosen = limit_backgrounds(images, Effort::fast, Random(1));
  EXPECT_THAT(chosen.notes, testing::ElementsAre(HasSubstr("takes 3000")));
  ASSERT_EQ(chosen.images.size(), 8001);
  EXPECT_EQ(chosen.images[5049].origin, "5049");
  EXPECT_GT(std::stoi(chosen.images[7999].origin), 19'900);
}

}  // namespace
}  // namespace haarrier
