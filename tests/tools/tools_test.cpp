#include <fmt/core.h>
#include <gmock/gmock.h>

#include "haarrier/haarrier.h"
#include "io/file.h"
#include "io/text.h"
#include "io/vec.h"
#include "samples/demo_scenes.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// A folder with 60 owls in pos.vec, and a few backgrounds.
class Tools : public testing::Test {
 protected:
  void SetUp() override {
    std::string info;
    for (int i = 0; i < 60; ++i) {
      const Scene scene = draw_owl_scene(Random(i), 1);
      write_image(folder / fmt::format("{}.pgm", i), scene.image);
      const Box& box = scene.boxes.at(0);
      info += fmt::format("{}.pgm 1 {:.0f} {:.0f} {:.0f} {:.0f}\n", i, box.x, box.y, box.width, box.height);
    }
    for (int i = 0; i < 3; ++i)
      write_image(folder / fmt::format("bg {}.pgm", i), draw_owl_scene(Random(100 + i), 0).image);
    folder.write("info.txt", info);
    folder.write("bg.txt", "# none\r\nbg 0.pgm\r\n\r\nbg 1.pgm\r\nbg 2.pgm\r\n");
    succeed("createsamples -info info.txt -vec pos.vec");
  }

  test::CommandResult run(std::string_view line) const {
    std::vector<std::string> words;
    while (!trim(line).empty()) words.emplace_back(take_word(line));
    words[0] = HAARRIER_BIN "/opencv_" + words[0];
    return test::run_command(words, folder.path());
  }
  // Returns all that it printed.
  std::string succeed(const std::string& line) const {
    const test::CommandResult result = run(line);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
    return result.out + result.err;
  }

  const std::string inputs = " -vec pos.vec -bg bg.txt ";
  const std::string train = "traincascade -data out -numPos 60 -numNeg 200 -numStages 2" + inputs;
  test::TempDir folder;
};

TEST_F(Tools, Faults1And2And4And10_TrainOnTooFewPositivesFromUntidyListsIntoANewFolder) {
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
  const test::CommandResult result = run(train);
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
  succeed(train + "-w 482 -h 482");
  EXPECT_EQ(load_cascade(folder / "out").window.width, 32);
}

TEST_F(Tools, Fault14_TooLittleMemoryIsRefused) {
  EXPECT_THAT(run("haartraining -data out -mem 5" + inputs).err, HasSubstr("raise -mem"));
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

TEST_F(Tools, Faults20And21And23_TheOldTutorialRunsToItsEnd) {
  succeed("haartraining -data old -nstages 8 -nsplits 2" + inputs);
  succeed("createsamples -img 0.pgm -bg bg.txt -info t/t.txt");
  EXPECT_EQ(read_dataset(folder / "t/t.txt").images.size(), 3);
  folder.write(
      "test.txt",
      "1.pgm 0\n" + read_file(folder / "info.txt").substr(0, read_file(folder / "info.txt").find('\n')));
  succeed("performance -data old -info ./test.txt");
  EXPECT_TRUE(fs::exists(folder / "det-0.pgm"));
  succeed("visualisation -m=old.xml -i=0.pgm -d=t");
  EXPECT_TRUE(fs::exists(folder / "t/stage_0.png"));
}

}  // namespace
}  // namespace haarrier
