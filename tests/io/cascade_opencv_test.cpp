#include <algorithm>
#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <tuple>

#include "haarrier/cascade_file.h"
#include "io/cascade/stock.h"
#include "io/helpers.h"
#include "io/lists/image_list.h"
#include "support/files.h"
#include "support/random_inputs.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using Hits = std::vector<std::tuple<int, int, int, double>>;

cv::Mat blotches() {
  cv::Mat image(16, 16, CV_8UC1);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
  cv::resize(image, image, {80, 80});
  return image;
}

/// Each window that OpenCV accepts, with its last stage's sum.
Hits opencv_hits(const fs::path& path, const cv::Mat& image = blotches()) {
  std::vector<cv::Rect> boxes;
  std::vector<int> levels;
  std::vector<double> sums;
  cv::CascadeClassifier(path).detectMultiScale(image, boxes, levels, sums, 1.3, 0, 0, {}, {}, true);
  Hits hits;
  for (size_t i = 0; i < boxes.size(); ++i)
    hits.emplace_back(boxes[i].x, boxes[i].y, boxes[i].width, sums[i]);
  std::sort(hits.begin(), hits.end());
  return hits;
}

void copy_node(const cv::FileNode& node, cv::FileStorage& out) {
  if (node.isInt()) return void(out << static_cast<int>(node));
  if (node.isReal()) return void(out << static_cast<double>(node));
  if (node.isString()) return void(out << node.string());
  out << (node.isMap() ? "{" : node[0].isInt() || node[0].isReal() ? "[:" : "[");
  for (const cv::FileNode& child : node) {
    if (node.isMap()) out << child.name();
    copy_node(child, out);
  }
  out << (node.isMap() ? "}" : "]");
}

/// Has OpenCV read one storage file and write its contents as another.
void opencv_copy(const fs::path& from, const fs::path& to) {
  const cv::FileStorage in(from, cv::FileStorage::READ);
  cv::FileStorage out(to, cv::FileStorage::WRITE);
  copy_node(in.getFirstTopLevelNode(), out << "copy");
}

constexpr const char* kNames[] = {"a.xml", "a.yml", "a.json", "a.xml.gz", "a.yml.gz", "a.json.gz"};

TEST(CascadeWithOpenCv, EverySyntaxAndFormatGivesTheSameDetections) {
  const test::TempDir dir;
  Random random(2);
  size_t total = 0;
  for (int i = 0; i < 8; ++i) {
    const bool haar = i % 2 == 0;
    Cascade cascade =
        io_test::storable_cascade(random, {haar ? FeatureKind::haar : FeatureKind::lbp, i / 2 + 1});
    cascade.extras = test::random_extras(random, cascade.window);
    cascade.stages[0].threshold = -INFINITY;
    save_cascade(cascade, dir / "first.xml");
    const Hits expected = opencv_hits(dir / "first.xml");
    total += expected.size();
    for (const CascadeFormat format :
         {CascadeFormat::current, haar ? CascadeFormat::old : CascadeFormat::automatic}) {
      for (const std::string name : kNames) {
        SCOPED_TRACE(name + " " + std::to_string(i));
        save_cascade(cascade, dir / name, format);
        EXPECT_EQ(opencv_hits(dir / name), expected);
        opencv_copy(dir / name, dir / ("copy" + name));
        EXPECT_EQ(load_cascade(dir / ("copy" + name)), cascade);
      }
    }
  }
  EXPECT_GT(total, 1000);
}

TEST(CascadeWithOpenCv, EveryStockCascadeLoads) {
  int count = 0;
  for (const fs::path& folder : stock_folders()) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() != ".xml") continue;
      const cv::FileStorage storage(file, cv::FileStorage::READ);
      EXPECT_EQ(load_cascade(file).stages.size(), storage.getFirstTopLevelNode()["stages"].size()) << file;
      ++count;
    }
  }
  EXPECT_GE(count, 22) << "install opencv-data";
}

using RealPhoto = test::SharedDataTest;

TEST_F(RealPhoto, StockCascadesSavedAgainGiveOpenCvTheSameDetections) {
  const test::TempDir dir;
  const ImageList faces = read_image_list(test::shared_dir() / "data/faces/test.txt");
  const cv::Mat photo = cv::imread(faces.images.at(0).path, cv::IMREAD_GRAYSCALE);
  for (const char* name : {"frontalface_alt2", "smile", "lbpcascade_frontalface"}) {
    const Hits expected = opencv_hits(find_stock_cascade(name, stock_folders()).value(), photo);
    EXPECT_FALSE(expected.empty()) << name;
    save_cascade(load_cascade(name), dir / "a.xml");
    EXPECT_EQ(opencv_hits(dir / "a.xml", photo), expected) << name;
  }
}

}  // namespace
}  // namespace haarrier
