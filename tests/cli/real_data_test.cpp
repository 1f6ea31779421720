#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "haarrier/haarrier.h"
#include "oracle/opencv.h"
#include "support/command.h"
#include "support/files.h"
#include "support/printing.h"

namespace haarrier {
namespace {

using nlohmann::json;

class RealData : public test::SharedDataTest {
 protected:
  static std::filesystem::path data() { return test::shared_dir() / "data"; }

  // The independent scorer's verdict on a set's test images.
  json score(const std::string& model, const std::string& set, const std::string& iou) const {
    const test::CommandResult found = test::run_command(
        {HAARRIER_COMMAND, "detect", model, "--list", "test.txt", "--all", "--format", "jsonl"},
        data() / set);
    return json::parse(test::run_command({"sh", "-c", R"(python3 "$0" test.txt --iou "$1" < "$2")",
                                          test::shared_dir() / "tools/score.py", iou,
                                          folder.write("found.jsonl", found.out)},
                                         data() / set)
                           .out);
  }

  test::TempDir folder;
};

TEST_F(RealData, TrainsACatDetectorThatOpenCvRunsToo) {
  const std::string model = folder / "cat.xml";
  const test::CommandResult trained = test::run_command(
      {HAARRIER_COMMAND, "train", "train.txt", "--background", "bg.txt", "-o", model}, data() / "cats");
  ASSERT_EQ(trained.status, 0) << trained.err;

  const json ours = json::parse(
      test::run_command({HAARRIER_COMMAND, "eval", model, "test.txt", "--format", "json"}, data() / "cats")
          .out);
  EXPECT_EQ(ours["ap"], score(model, "cats", "0.5")["ap"]);
  EXPECT_GE(ours["ap"], 0.82);
  EXPECT_NEAR(ours["f1"], ours["best"]["f1"], 0.03);

  const Detector detector(load_cascade(model));
  cv::CascadeClassifier classifier(model);
  cv::setNumThreads(1);
  const Dataset photos = read_dataset(data() / "cats/test.txt");
  size_t found = 0;
  for (size_t i = 0; i < 6; ++i) {
    const GrayImage photo = read_gray(photos.images[i].path);
    const DetectOptions options{.min_size = {60, 60}, .grouping = Grouping::opencv};
    const std::vector<Detection> expected = oracle::detect(classifier, photo, options);
    EXPECT_EQ(oracle::boxes_and_counts(detector.detect(photo, options)), expected);
    found += expected.size();
  }
  EXPECT_GE(found, 3);
}

TEST_F(RealData, TheBuiltInModelsKeepTheirAccuracy) {
  EXPECT_GE(score("cat", "cats", "0.5")["ap"], 0.86);
  const json faces = score("face", "faces", "0.3")["recall_at_false"];
  EXPECT_GE(faces["10"], 0.87);
  EXPECT_GE(faces["50"], 0.91);
}

}  // namespace
}  // namespace haarrier
