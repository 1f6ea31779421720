#include "io/file.h"
#include "workbench.h"

namespace haarrier::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

TEST_F(Tools, TraincascadeResumesFromAnyStageToTheSameBytes) {
  for (const std::string flags :
       {"-featureType HAAR -mode ALL", "-featureType LBP -maxDepth 2", "-featureType HOG"}) {
    fs::remove_all(folder / "out");
    const std::string job = train + "-numStages 20 -minHitRate 0.9991 -maxFalseAlarmRate 0.3 " + flags;
    succeed(job);
    const std::string unbroken = read_file(folder / "out/cascade.xml");
    ASSERT_TRUE(is_file(folder / "out/stage1.xml")) << flags;
    for (int stage = 19; stage > 0; --stage) {
      if (!fs::remove(folder / ("out/stage" + std::to_string(stage) + ".xml")) || stage > 2) continue;
      EXPECT_THAT(succeed(job + " --threads 1"), Not(HasSubstr("trained with other")));
      EXPECT_TRUE(read_file(folder / "out/cascade.xml") == unbroken) << flags << stage;
    }
  }
}

TEST_F(Tools, HaartrainingResumesToTheSameBytes) {
  const std::string job = "haartraining -data old -npos 60 -nneg 200 -nsplits 3 -nstages 3" + inputs;
  succeed(job);
  const std::string unbroken = read_file(folder / "old.xml");
  ASSERT_GT(fs::remove_all(folder / "old/1"), 0);
  EXPECT_THAT(succeed(job), Not(HasSubstr("trained with other")));
  EXPECT_TRUE(read_file(folder / "old.xml") == unbroken);
  EXPECT_THAT(succeed(job + "-nsplits 1"), HasSubstr("were trained with other flags"));
}

TEST_F(Tools, StagesFromOtherInputsAreNeverReusedInSilence) {
  succeed(train);
  succeed("createsamples -info info.txt -vec other.vec -num 50");
  EXPECT_THAT(succeed(train + "-vec other.vec"), HasSubstr("were trained with other positives,"));
  folder.write("bg.txt", "bg 0.pgm\nbg 1.pgm\n");
  EXPECT_THAT(succeed(train), HasSubstr("were trained with other backgrounds,"));
  fs::remove(folder / "out/haarrier-inputs.txt");
  EXPECT_THAT(succeed(train), HasSubstr("may have been trained with other"));
}

}  // namespace
}  // namespace haarrier::test
