#include <fmt/format.h>

#include "haarrier/haarrier.h"
#include "io/cascade/checkpoint.h"
#include "io/file.h"
#include "io/vec.h"
#include "oracle/opencv.h"
#include "samples/demo_scenes.h"
#include "workbench.h"

namespace haarrier::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

GrayImage noise(Size size, int low, int high, Random& random) {
  GrayImage image(size);
  for (uint8_t& pixel : image.pixels) pixel = random.between(low, high);
  return image;
}

TEST_F(Tools, Faults1And2And4_TrainOnTooFewPositivesFromUntidyListsIntoANewFolder) {
  EXPECT_EQ(read_vec(folder / "pos.vec").promised, 60);
  EXPECT_THAT(succeed(train + "-numPos 100"), HasSubstr("fewer than -numPos 100"));
  EXPECT_EQ(load_cascade(folder / "out").stages.size(),
            load_cascade(folder / "out/cascade.xml").stages.size());
}

TEST_F(Tools, Fault3_MistypedFlagsAreNamed) {
  EXPECT_THAT(run(train + "-featureType lbp").err, HasSubstr("did you mean LBP"));
  EXPECT_THAT(run(train + "-numStage 3").err, HasSubstr("did you mean -numStages"));
  EXPECT_THAT(succeed(train + "-maxfalsealarm 0.3"), HasSubstr("write -maxFalseAlarmRate"));
}

TEST_F(Tools, Faults5And6_AMissingImageFailsWithItsLine) {
  folder.write("bg.txt", "bg 0.pgm\ngone.pgm\n");
  const CommandResult result = run(train);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("bg.txt:2"));
}

TEST_F(Tools, Fault7_MiningEndsAndTheCascadeIsSaved) {
  EXPECT_THAT(succeed(train + "-numStages 60"), HasSubstr("used up"));
  EXPECT_FALSE(load_cascade(folder / "out/cascade.xml").stages.empty());
}

TEST_F(Tools, Fault8_TheLeafRateIsExplained) {
  EXPECT_THAT(succeed(train + "-maxFalseAlarmRate 0.95"), HasSubstr("This is not an error"));
}

TEST_F(Tools, Fault9_ResumingNamesConflicts) {
  succeed(train);
  EXPECT_THAT(succeed(train + "-numStages 6 -w 30"), HasSubstr("-w 30 is ignored"));
}

TEST_F(Tools, Fault13_AHugeWindowIsShrunk) {
  succeed("createsamples -info info.txt -vec pos.vec -num 20 -w 482 -h 482");
  EXPECT_THAT(succeed(train + "-w 482 -h 482"), HasSubstr("training 32x32 instead"));
  EXPECT_EQ(load_cascade(folder / "out").window.width, 32);
}

TEST_F(Tools, Fault15_ThreadsDoNotChangeAnyKindOfCascade) {
  for (const char* flags :
       {"-bt DAB", "-bt RAB -maxDepth 2", "-bt LB -mode ALL", "-featureType LBP", "-featureType HOG"}) {
    succeed(train + flags + " -numThreads 1");
    const std::string first = read_file(folder / "out/cascade.xml");
    fs::remove_all(folder / "out");
    succeed(train + flags + " -numThreads 3");
    EXPECT_TRUE(read_file(folder / "out/cascade.xml") == first) << flags;
    fs::remove_all(folder / "out");
  }
}

TEST_F(Tools, Faults16And17_AHitRateOf1IsKeptAndTheTreeLimitIsReported) {
  const std::string said = succeed(train + "-minHitRate 1 -maxFalseAlarmRate 0 -maxWeakCount 1 -numNeg 2000");
  EXPECT_THAT(said, HasSubstr("|   1|        1|"));
  EXPECT_THAT(said, HasSubstr("-maxWeakCount allows"));
}

TEST_F(Tools, Fault18_ImpossibleJobsAreRefusedAtTheStart) {
  EXPECT_EQ(run(train + "-featureType LBP -baseFormatSave").status, 2);
  EXPECT_EQ(run(train + "-featureType HOG -w 12 -h 48").status, 2);
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(Tools, Fault10_AnInterruptedRunLeavesItsCascade) {
  // A leftover that cannot be set aside makes the second stage fail.
  folder.write("new/out/stage2.xml", "");
  folder.write("new/out/stage2.xml.old/file", "");
  EXPECT_EQ(run(train + "-data new/out -numStages 9 -maxFalseAlarmRate 0.1").status, 1);
  EXPECT_EQ(load_cascade(folder / "new/out/cascade.xml").stages.size(), 1);

  const CommandResult blocked = run(train + "-data pos.vec/out");
  EXPECT_THAT(blocked.err, HasSubstr("cannot create this folder"));
  EXPECT_THAT(blocked.out, Not(HasSubstr("TRAINING")));
}

TEST_F(Tools, Fault11_TrainedFeaturesIgnorePlainBrightness) {
  succeed(train + "-numStages 12");
  const std::vector<Feature> features = load_cascade(folder / "out/cascade.xml").features;
  EXPECT_TRUE(std::any_of(features.begin(), features.end(), is_upright_three_bar));
  for (const Feature& feature : features) {
    double response = 0;
    for (const WeightedRect& part : feature.parts) response += part.weight * part.rect.area();
    EXPECT_EQ(response, 0);
  }
}

TEST_F(Tools, Fault11_ResumingTakesTheThreeBarWeightThatPassesThePositives) {
  const Feature bars{{{{{0, 0, 24, 24}, -1}, {{8, 0, 8, 24}, 3}}}};
  const auto index = static_cast<int>(FeaturePool(FeatureKind::haar, {24, 24}).index_of(bars).value());
  for (const float weight : {2.0F, 3.0F}) {
    // Values are about 0 with a weight of 3, and well below with 2.
    const Tree tree{{{.feature = index, .threshold = -0.4F}}, {2.5F - weight, weight - 2.5F}};
    fs::remove_all(folder / "out");
    fs::create_directory(folder / "out");
    write_checkpoint_params(folder / "out", {FeatureKind::haar, {24, 24}});
    write_checkpoint_stage(folder / "out", 0, FeatureKind::haar, {{tree}, 0});
    succeed(train + "-numStages 12");
    const Cascade cascade = load_cascade(folder / "out/cascade.xml");
    EXPECT_GT(cascade.stages.size(), 1);
    EXPECT_EQ(cascade.features[cascade.stages[0].trees[0].nodes[0].feature].parts[1].weight, weight);
    EXPECT_EQ(load_cascade(folder / "out").features.size(), cascade.features.size());
  }
}

TEST_F(Tools, Fault12_FlatWindowsAreNotTrainedOn) {
  Random random(1);
  std::vector<GrayImage> samples(30);
  for (int i = 0; i < 30; ++i) samples[i] = noise({24, 24}, 100, i < 10 ? 120 : 200, random);
  write_vec(folder / "pos.vec", samples);
  const std::string said = succeed(train);
  EXPECT_THAT(said, HasSubstr("10 of 30 samples are too flat"));
  EXPECT_THAT(said, HasSubstr("POS count : consumed   20 : 30"));

  write_image(folder / "flat.pgm", noise({200, 200}, 100, 120, random));
  const CommandResult result = run(train + "-data other -bg flat.pgm");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("no windows with any contrast"));
}

TEST_F(Tools, Fault14_TheMemoryThatAJobAsksForIsEnough) {
  const std::string job = "haartraining -data out -nstages 3 -npos 60 -nneg 3000" + inputs;
  const std::string refusal = run(job + "-mem 5").err;
  ASSERT_THAT(refusal, HasSubstr("raise -mem"));
  EXPECT_FALSE(fs::exists(folder / "out"));
  const int needed = std::stoi(refusal.substr(refusal.find("about ") + 6));
  EXPECT_EQ(run(job + fmt::format("-mem {}", needed - 1)).status, 1);
  succeed(job + fmt::format("-mem {}", needed));
  EXPECT_THAT(succeed(train + "-data new -precalcValBufSize 1 -precalcIdxBufSize 1"),
              HasSubstr("as little as it can"));
}

TEST_F(Tools, InstructionSetsDoNotChangeTheCascade) {
  for (const char* kind : {"HAAR", "LBP", "HOG"}) {
    std::set<std::string> files;
    for (const Simd simd : supported_simd()) {
      fs::remove_all(folder / "out");
      const CommandResult result = run_command({"env",
                                                fmt::format("HAARRIER_SIMD={}", simd_name(simd)),
                                                std::string(HAARRIER_BIN) + "/opencv_traincascade",
                                                "-data",
                                                "out",
                                                "-vec",
                                                "pos.vec",
                                                "-bg",
                                                "bg.txt",
                                                "-numPos",
                                                "60",
                                                "-numNeg",
                                                "200",
                                                "-numStages",
                                                "3",
                                                "-maxFalseAlarmRate",
                                                "0.1",
                                                "-mode",
                                                "ALL",
                                                "-featureType",
                                                kind},
                                               folder.path());
      ASSERT_EQ(result.status, 0) << result.err;
      files.insert(read_file(folder / "out/cascade.xml"));
    }
    EXPECT_EQ(files.size(), 1) << kind;
  }
}

TEST_F(Tools, OpenCvFindsTheSameWithTheOldFormat) {
  const Scene scene = draw_owl_scene(Random(500), 2);
  const auto found = [&] {
    cv::CascadeClassifier classifier(folder / "out/cascade.xml");
    return oracle::detect(classifier, scene.image, {.scale_factor = 1.5, .min_neighbors = 0}).size();
  };
  succeed(train + "-numStages 8 -maxDepth 2");
  const size_t before = found();
  const size_t stages = load_cascade(folder / "out").stages.size();
  succeed(train + fmt::format("-numStages {} -baseFormatSave", stages));
  EXPECT_THAT(read_file(folder / "out/cascade.xml"), HasSubstr("opencv-haar-classifier"));
  EXPECT_GT(before, 0);
  EXPECT_EQ(found(), before);
}

TEST_F(Tools, HaartrainingResumesAndItsDirectoryConverts) {
  const std::string job = "haartraining -data old/ -npos 60 -nneg 200 -nsplits 2" + inputs;
  // The leaf rate of 1/4 is met by the first stage.
  succeed(job + "-nstages 2");
  const Cascade begun = load_cascade(folder / "old.xml");
  ASSERT_EQ(begun.stages.size(), 2);
  EXPECT_THAT(succeed(job + "-nstages 3"), HasSubstr("Stage 1 loaded"));
  const Cascade longer = load_cascade(folder / "old.xml");
  ASSERT_EQ(longer.stages.size(), 3);
  EXPECT_EQ(longer.stages[1], begun.stages[1]);
  EXPECT_EQ(run(job + "-w 12 -h 48").status, 1);

  succeed("convert_cascade --size=24x24 old converted.xml");
  EXPECT_EQ(load_cascade(folder / "converted.xml"), longer);
  EXPECT_FALSE(cv::CascadeClassifier(folder / "converted.xml").empty());
  succeed("convert_cascade --size=30x30 old.xml again.xml");
  EXPECT_EQ(load_cascade(folder / "again.xml"), longer);
  EXPECT_EQ(run("convert_cascade --size=24x old x.xml").status, 2);
  EXPECT_EQ(run("convert_cascade --size=24x24 gone x.xml").status, 1);
}

// The negatives are noise; the positives are noise too, but for a bright band at the top or at the bottom.
TEST_F(Tools, TwoKindsOfObjectGetABranchEachAgainstNegativesFromAVec) {
  Random random(1);
  const auto banded = [&](int top, int bottom) {
    GrayImage image = noise({24, 24}, 0, 100, random);
    for (int i = 0; i < 24 * 24; ++i) image.pixels[i] += i < 24 * 8 ? top : i < 24 * 16 ? 75 : bottom;
    return image;
  };
  std::vector<GrayImage> positives(100);
  for (int i = 0; i < 100; ++i) positives[i] = i % 2 == 0 ? banded(150, 0) : banded(0, 150);
  std::vector<GrayImage> negatives(1000);
  for (GrayImage& image : negatives) image = banded(random.between(0, 150), random.between(0, 150));
  write_vec(folder / "pos.vec", positives);
  write_vec(folder / "neg.vec", negatives);
  const std::string job =
      "haartraining -data tree -vec pos.vec -bg neg.vec -bg-vecfile -npos 100 -nneg 300 -maxfalsealarm 0.05 "
      "-minpos 20 -nonsym -maxtreesplits 1";
  EXPECT_THAT(succeed(job), HasSubstr("*** 2 clusters ***"));
  const Detector detector(load_cascade(folder / "tree.xml"));
  EXPECT_TRUE(detector.cascade().branches());
  EXPECT_EQ(load_cascade(folder / "tree"), detector.cascade());
  const auto passing = [&](const std::vector<GrayImage>& samples) {
    return std::count_if(samples.begin(), samples.end(), [&](const GrayImage& sample) {
      return !detector.detect(sample, {.grouping = Grouping::opencv, .min_neighbors = 0}).empty();
    });
  };
  EXPECT_EQ(passing(positives), 100);
  EXPECT_LT(passing(negatives), 50);
  EXPECT_THAT(succeed(job), HasSubstr("Stage 1 loaded"));
}

}  // namespace
}  // namespace haarrier::test
