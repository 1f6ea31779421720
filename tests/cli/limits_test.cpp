#include <fmt/format.h>
#include <gmock/gmock.h>

#include "haarrier/haarrier.h"
#include "io/bytes.h"
#include "io/file.h"
#include "io/storage/gzip.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view part, size_t times) {
  std::string text;
  text.reserve(part.size() * times);
  while (times-- > 0) text += part;
  return text;
}

std::string cascade_text(int side, size_t stages, size_t trees) {
  const std::string tree = "{internalNodes: [0,-1,0,0], leafValues: [1,1]},";
  return fmt::format(
      "%YAML:1.0\ncascade: {{stageType: BOOST, featureType: HAAR, width: {0}, height: {0}, stages: [{1}],\n"
      " features: [{{rects: [[0,0,2,2,-1], [0,0,1,2,2]]}}]}}",
      side, repeated("{stageThreshold: 0, weakClassifiers: [" + repeated(tree, trees) + "]},", stages));
}

// Each input would take gigabytes or minutes if it were believed. The caps turn that into a failure.
class Limits : public testing::Test {
 protected:
  void SetUp() override { write_image(folder / "small.png", GrayImage({64, 64}, 100)); }

  test::CommandResult run(std::vector<std::string> words) const {
    words.insert(words.begin(), HAARRIER_COMMAND);
    words.insert(words.end(), {"--threads", "1"});
    // Sanitizers reserve terabytes of addresses, and are slow.
    if (!test::kIsSanitized) words.insert(words.begin(), {"prlimit", "--as=500000000", "--cpu=3"});
    return test::run_command(words, folder.path());
  }

  void expect_refusal(const std::vector<std::string>& words, const std::string& cause) const {
    const test::CommandResult result = run(words);
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_THAT(result.err, HasSubstr("fix: "));
  }

  void expect_model_refusal(std::string_view bytes, const std::string& cause) const {
    expect_refusal({"detect", folder.write("model", bytes), "small.png"}, cause);
  }

  test::TempDir folder;
};

TEST_F(Limits, LeaveRoomForRealWork) {
  folder.write("model", cascade_text(24, 100, 100));
  EXPECT_EQ(run({"detect", "model", "small.png"}).status, 0);
  EXPECT_EQ(run({"detect", "cat", "small.png", "--scale-factor", "1.01"}).status, 0);
}

TEST_F(Limits, HoldOnFileSize) {
  std::filesystem::resize_file(folder.write("model", "<opencv_storage>"), uintmax_t{600} << 20);
  expect_refusal({"detect", "model", "small.png"}, "limit of 512 MB");
  std::filesystem::resize_file(folder.write("huge.png", read_file(folder / "small.png")), uintmax_t{5} << 30);
  expect_refusal({"detect", "face", "huge.png"}, "limit of 4 GB");
}

TEST_F(Limits, HoldOnWhatGzipPromises) {
  std::string bomb = gzip(std::string(20'000'000, ' '));
  bomb.resize(bomb.size() - 4);
  append_little_endian(bomb, 1U << 31, 4);
  expect_model_refusal(bomb, "limit of 512 MB");
}

TEST_F(Limits, HoldOnPixels) {
  expect_refusal({"detect", "face", folder.write("huge.pgm", "P5 100000 100000 255 x")}, "limit of");
  // Within the limit, but not within the cap. The batch goes on.
  const test::CommandResult batch =
      run({"detect", "face", folder.write("short.pgm", "P5 30000 30000 255 x"), "small.png"});
  EXPECT_THAT(batch.err, HasSubstr("short.pgm: the image is cut off"));
  EXPECT_THAT(batch.out, HasSubstr("small.png: 0 found"));
}

TEST_F(Limits, HoldOnNesting) {
  expect_model_refusal(repeated("<a>", 1'000'000) + repeated("</a>", 1'000'000), "64 levels");
  expect_model_refusal("{\"a\": " + repeated("[", 1'000'000), "64 levels");
}

TEST_F(Limits, HoldOnEntries) {
  expect_model_refusal("<a>" + repeated("<b/>", 11'000'000) + "</a>", "5 million entries");
  expect_model_refusal("{\"a\": [" + repeated("{},", 6'000'000) + "]}", "5 million entries");
}

TEST_F(Limits, HoldOnTheWindow) {
  expect_model_refusal(cascade_text(9000, 1, 1), "the limit is 8192");
  expect_model_refusal(cascade_text(2'000'000'000, 1, 1), "must be from 1 to");
}

TEST_F(Limits, HoldOnStagesAndTrees) {
  expect_model_refusal(cascade_text(24, 10'001, 1), "10001 stages");
  expect_model_refusal(cascade_text(24, 1, 500'001), "500001 trees");
}

TEST_F(Limits, HoldOnPyramidLevels) {
  for (const char* model : {"face", "frontalface_default"})
    expect_refusal({"detect", model, "small.png", "--scale-factor", "1.0000001"}, "10000 pyramid levels");
}

}  // namespace
}  // namespace haarrier
