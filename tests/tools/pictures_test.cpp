// createsamples, performance and visualisation.
#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>

#include "haarrier/haarrier.h"
#include "io/file.h"
#include "io/vec.h"
#include "train/open_cascade.h"
#include "workbench.h"

namespace haarrier::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class Pictures : public testing::Test, public Workbench {
 protected:
  void write_plain(const std::string& name, Size size, uint8_t level) const {
    write_image(folder / name, GrayImage(size, level));
  }

  const std::string unchanged = " -maxxangle 0 -maxyangle 0 -maxzangle 0 -maxidev 0 ";
};

TEST_F(Tools, MergingKeepsEverySampleInOrder) {
  succeed("createsamples -info info.txt -vec parts/a.vec -num 5");
  succeed("createsamples -info info.txt -vec parts/b.vec -num 7");
  EXPECT_THAT(succeed("createsamples -merge parts pos.vec -vec all.vec -show"),
              HasSubstr("Created 72 samples"));
  const auto records = [&](const char* name) { return read_file(folder / name).substr(12); };
  EXPECT_TRUE(records("all.vec") == records("parts/a.vec") + records("parts/b.vec") + records("pos.vec"));
  EXPECT_EQ(read_vec(folder / "all.vec").promised, 72);
  EXPECT_TRUE(fs::exists(folder / "all.vec.png"));

  EXPECT_EQ(run("createsamples -merge parts -vec parts/a.vec").status, 1);
  succeed("createsamples -info info.txt -vec small.vec -w 12 -h 12");
  EXPECT_THAT(run("createsamples -merge pos.vec small.vec -vec all.vec").err, HasSubstr("same -w and -h"));
}

TEST_F(Tools, AVecServesAsAnInfoFile) {
  succeed("createsamples -info pos.vec -vec copy.vec");
  EXPECT_TRUE(read_file(folder / "copy.vec") == read_file(folder / "pos.vec"));
  save_cascade(open_cascade(FeatureKind::lbp, {20, 20}), folder / "any.xml");
  EXPECT_THAT(succeed("performance -data any.xml -info pos.vec"), HasSubstr("Total|    60|     0|"));
}

TEST_F(Pictures, PngOutputWritesPascalAnnotations) {
  write_plain("object.pgm", {30, 30}, 255);
  write_plain("bg.pgm", {200, 200}, 0);
  succeed("createsamples -img object.pgm -bg bg.pgm -info a/set/list -pngoutput" + unchanged);
  const fs::path image = fs::directory_iterator(folder / "a/set/pos")->path();
  const std::string name = image.stem();
  const cv::Mat pixels = cv::imread(image, cv::IMREAD_GRAYSCALE);
  const int x = std::stoi(name.substr(5));
  const int y = std::stoi(name.substr(10));
  EXPECT_GT(cv::mean(pixels(cv::Rect(x, y, 60, 60)))[0], 240);
  EXPECT_EQ(read_file(folder / "a/set/list"), "set/annotations/" + name + ".txt\n");
  EXPECT_EQ(read_file(folder / "a/set/annotations" / (name + ".txt")),
            fmt::format("Image filename : \"set/pos/{}.png\"\nBounding box for object 1 \"PASperson\" (Xmin, "
                        "Ymin) - (Xmax, Ymax) : ({}, {}) - ({}, {})\n",
                        name, x - 5, y - 5, x + 65, y + 65));
}

TEST_F(Pictures, Fault19_NoTurnAboutYKeepsRowsLevel) {
  GrayImage halves({100, 100}, 255);
  std::fill_n(halves.pixels.begin(), 100 * 25, 100);
  write_image(folder / "halves.pgm", halves);
  succeed("createsamples -img halves.pgm -vec a.vec -num 50 -w 48 -h 48" + unchanged + "-maxxangle 0.8");
  const VecFile vec = read_vec(folder / "a.vec");
  for (size_t i = 0; i < vec.count(); ++i) {
    const GrayView sample = vec.sample(i, {48, 48});
    for (int y = 0; y < 48; ++y) ASSERT_NEAR(sample.row(y)[14], sample.row(y)[33], 2) << i;
  }
}

TEST_F(Pictures, Fault19_FineDetailIsAveragedWhenShrunk) {
  GrayImage stripes({500, 500});
  for (size_t i = 0; i < stripes.pixels.size(); ++i) stripes.pixels[i] = i % 4 < 2 ? 100 : 200;
  write_image(folder / "stripes.pgm", stripes);
  succeed("createsamples -img stripes.pgm -vec a.vec -num 1" + unchanged);
  const VecFile vec = read_vec(folder / "a.vec");
  for (int x = 4; x < 20; ++x) EXPECT_NEAR(vec.sample(0, {24, 24}).row(12)[x], 150, 5);
}

TEST_F(Pictures, Fault20_EachBackgroundIsUsedOnceWhateverItsSize) {
  write_plain("object.pgm", {30, 30}, 255);
  fs::create_directory(folder / "bg");
  for (const int side : {900, 20, 40, 50, 60, 70})
    write_plain(fmt::format("bg/{}.pgm", side), {side, side}, 0);
  succeed("createsamples -img object.pgm -bg bg -info t/t.txt");
  std::vector<int> sides;
  for (const AnnotatedImage& image : read_dataset(folder / "t/t.txt").images) {
    sides.push_back(image.size.width);
    EXPECT_LE(image.boxes.at(0).width, 0.7 * image.size.width);
  }
  EXPECT_THAT(sides, testing::UnorderedElementsAre(900, 40, 50, 60, 70));
}

TEST_F(Pictures, Fault21_PerformanceCountsEveryRecordAndSavesBesideTheImage) {
  save_cascade(open_cascade(FeatureKind::lbp, {24, 24}), folder / "any.xml");
  fs::create_directory(folder / "dir");
  for (const char* name : {"dir/a.pgm", "dir/b.pgm"}) write_plain(name, {27, 27}, 0);
  folder.write("test.txt", "dir/a.pgm 0\ndir/b.pgm 1 1 1 24 24\n");
  EXPECT_THAT(succeed("performance -data any.xml -info test.txt"),
              AllOf(HasSubstr("a.pgm|     0|     0|     1|"), HasSubstr("Total|     1|     0|     1|")));
  EXPECT_TRUE(fs::exists(folder / "dir/det-b.pgm"));

  fs::remove(folder / "dir/b.pgm");
  const CommandResult result = run("performance -data any.xml -info test.txt");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("test.txt:2"));
}

TEST_F(Pictures, Fault23_EveryNodeIsDrawnAndTiltedOnesTilted) {
  const Feature upright{{{{{0, 0, 8, 4}, -1}, {{4, 0, 4, 4}, 2}}}};
  const Feature tilted{{{{{6, 0, 4, 4}, -1}, {{6, 0, 2, 4}, 2}}}, true};
  const Tree tree{{{.feature = 0, .left = 1, .right = 0}, {.feature = 1, .left = -1, .right = -2}},
                  {0, 1, 2}};
  save_cascade({FeatureKind::haar, {12, 12}, {upright, tilted}, {Stage{{tree}}}}, folder / "a.xml");
  write_plain("grey.pgm", {12, 12}, 128);
  fs::create_directory(folder / "pictures");
  succeed("visualisation -m=a.xml --image=grey.pgm -d=pictures");
  const GrayImage sheet = read_gray(folder / "pictures/stage_0.png");
  EXPECT_EQ(sheet.row(20)[20], 255);
  EXPECT_EQ(sheet.row(20)[60], 0);
  // The second tile has a diamond about (60, 40), whose upper left half is black.
  EXPECT_EQ(sheet.row(30)[120 + 50], 0);
  EXPECT_EQ(sheet.row(50)[120 + 70], 255);
  EXPECT_EQ(sheet.row(5)[120 + 95], 128);
}

TEST_F(Pictures, Fault24_TransparencyIsTheMask) {
  cv::Mat logo(60, 60, CV_8UC4, cv::Scalar(255, 255, 255, 0));
  logo(cv::Rect(20, 20, 20, 20)) = cv::Scalar(0, 0, 0, 255);
  cv::imwrite(folder / "logo.png", logo);
  write_plain("bg.pgm", {50, 50}, 128);
  succeed("createsamples -img logo.png -bg bg.pgm -vec a.vec -num 1" + unchanged);
  const VecFile vec = read_vec(folder / "a.vec");
  EXPECT_EQ(vec.sample(0, {24, 24}).row(12)[12], 0);
  EXPECT_EQ(vec.sample(0, {24, 24}).row(3)[3], 128);

  cv::Mat opaque;
  cv::extractChannel(logo, opaque, 0);
  cv::imwrite(folder / "opaque.png", opaque);
  EXPECT_THAT(succeed("createsamples -img opaque.png -vec a.vec -num 1"),
              HasSubstr("11% of opaque.png transparent"));
}

}  // namespace
}  // namespace haarrier::test
