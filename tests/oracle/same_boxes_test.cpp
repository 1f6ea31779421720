#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "eval/matching.h"
#include "haarrier/haarrier.h"
#include "image/resize.h"
#include "io/cascade/stock.h"
#include "io/image/folder.h"
#include "oracle/opencv.h"
#include "samples/demo_scenes.h"
#include "support/files.h"
#include "support/printing.h"
#include "support/random_inputs.h"
#include "support/reference.h"
#include "support/simd.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

// A cascade file in both libraries.
class Pair {
 public:
  explicit Pair(const fs::path& path) : detector_(load_cascade(path)), classifier_(path) {
    cv::setNumThreads(1);
  }

  const Cascade& cascade() const { return detector_.cascade(); }
  size_t found() const { return found_; }

  void expect_same(GrayView image, DetectOptions options, bool with_weights = true) {
    options.grouping = Grouping::opencv;
    const std::vector<Detection> expected = oracle::detect(classifier_, image, options);
    found_ += expected.size();
    // With one stage, OpenCV reports flat windows too when it is asked for weights.
    with_weights = with_weights && !expected.empty() && cascade().stages.size() > 1;
    const std::vector<double> weights =
        with_weights ? oracle::weights(classifier_, image, options) : std::vector<double>();
    test::on_every_simd([&] {
      const std::vector<Detection> ours = detector_.detect(image, options);
      ASSERT_EQ(oracle::boxes_and_counts(ours), expected);
      for (size_t i = 0; i < weights.size(); ++i) ASSERT_EQ(ours[i].weight, weights[i]);
      ++options.threads;
    });
  }

  // Images that are odd in size, too small, flat, saturated or chequered, under all kinds of options.
  void expect_same_on_awkward_images(Random& random, int count) {
    const Size window = cascade().window;
    for (int i = 0; i < count; ++i) {
      const Size size{window.width + random.between(-2, 70), window.height + random.between(-2, 50)};
      DetectOptions options = test::random_options(random, window);
      options.min_neighbors = random.between(0, 3);
      expect_same(i < 2 ? GrayImage(size, 255 * i) : test::random_image(random, size), options);
    }
  }

 private:
  Detector detector_;
  cv::CascadeClassifier classifier_;
  size_t found_ = 0;
};

std::set<fs::path> files_in(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

std::set<fs::path> stock_files() {
  std::set<fs::path> files;
  for (const char* name : {"frontalface_default", "lbpcascade_frontalface"}) {
    files.merge(files_in(find_stock_cascade(name, stock_folders()).value().parent_path()));
  }
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".xml"; });
  return files;
}

TEST(SameAsOpenCv, Resizing) {
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const GrayImage image = test::random_image(random, {random.between(1, 300), random.between(1, 60)});
    const Size size{random.between(1, image.width), random.between(1, image.height)};
    cv::Mat expected;
    cv::resize(oracle::to_mat(image), expected, {size.width, size.height}, 0, 0, cv::INTER_LINEAR_EXACT);
    EXPECT_EQ(cv::norm(oracle::to_mat(resize(image, size)), expected, cv::NORM_INF), 0);
  }
}

TEST(SameAsOpenCv, RandomCascadesAndSoTheReference) {
  const test::TempDir folder;
  size_t found = 0;
  for (uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    test::CascadeShape shape =
        test::random_shape(random, seed % 3 == 0 ? FeatureKind::lbp : FeatureKind::haar);
    shape.branching = false;
    const Cascade cascade = test::random_cascade(random, shape);
    save_cascade(cascade, folder / "random.xml");
    Pair pair(folder / "random.xml");
    pair.expect_same_on_awkward_images(random, 4);
    found += pair.found();

    const GrayImage image = test::random_image(random, {90, 80});
    const DetectOptions options{
        .scale_factor = 1.3, .grouping = Grouping::opencv, .min_neighbors = static_cast<int>(seed % 2)};
    cv::CascadeClassifier classifier(folder / "random.xml");
    EXPECT_EQ(oracle::boxes_and_counts(reference::detect(cascade, image, options)),
              oracle::detect(classifier, image, options));
  }
  EXPECT_GT(found, 1000);
}

TEST(SameAsOpenCv, StockCascadesOnDrawnAndAwkwardImages) {
  Random random(2);
  const Scene scene = draw_owl_scene(random, 3);
  size_t found = 0;
  for (const fs::path& file : stock_files()) {
    SCOPED_TRACE(file);
    Pair pair(file);
    pair.expect_same(scene.image, {.scale_factor = 1.2, .min_neighbors = 0});
    pair.expect_same_on_awkward_images(random, 12);
    found += pair.found();
  }
  EXPECT_GE(stock_files().size(), 22);
  EXPECT_GT(found, 100);
}

class RealCascades : public test::SharedDataTest {
 protected:
  static fs::path data() { return test::shared_dir() / "data"; }

  static size_t expect_same_on_photos(const fs::path& file) {
    SCOPED_TRACE(file);
    Random random(3);
    Pair pair(file);
    pair.expect_same(read_gray(data() / "photos/dinner-500x375.jpg"),
                     {.scale_factor = 1.15, .min_neighbors = 0});
    const GrayImage face = resize(read_gray(data() / "photos/portrait-320x240.jpg"), {201, 151});
    pair.expect_same(face, {.scale_factor = 1.1});
    pair.expect_same(
        face, {.scale_factor = 1.03, .min_size = {40, 45}, .max_size = {110, 100}, .min_neighbors = 1});
    pair.expect_same_on_awkward_images(random, 12);
    return pair.found();
  }
};

TEST_F(RealCascades, TheDefaultFaceCascadeOnEveryPhotoGroupedAndNot) {
  Pair pair(find_stock_cascade("frontalface_default", stock_folders()).value());
  for (const fs::path& photo : list_images(data() / "photos")) {
    SCOPED_TRACE(photo);
    for (const int min_neighbors : {0, 3})
      pair.expect_same(read_gray(photo), {.min_neighbors = min_neighbors}, /*with_weights=*/false);
  }
  EXPECT_GT(pair.found(), 1000);
}

TEST_F(RealCascades, EveryStockCascade) {
  size_t fruitful = 0;
  for (const fs::path& file : stock_files()) fruitful += expect_same_on_photos(file) > 0;
  EXPECT_GE(fruitful, 18);
}

TEST_F(RealCascades, EveryWildCascadeThatOpenCvRunsAsItWasTrained) {
  std::set<fs::path> files = files_in(data() / "wild/cascades");
  files.insert(
      {data() / "wild/checkpoints/haar_gate/cascade.xml", data() / "wild/checkpoints/lbp_crlf/cascade.xml"});
  std::erase_if(files, [](const fs::path& file) {
    const std::string name = file.stem();
    return name.starts_with("hog") || name == "lbp_deep_blank_first_line" || name == "old_pie6_stage_tree";
  });
  size_t fruitful = 0;
  for (const fs::path& file : files) fruitful += expect_same_on_photos(file) > 0;
  EXPECT_EQ(files.size(), 23);
  EXPECT_GE(fruitful, 18);
}

TEST_F(RealCascades, BranchingStagesFindWhatOpenCvFindsOnAnyOneBranch) {
  const Cascade tree = load_cascade(data() / "wild/cascades/old_pie6_stage_tree.xml");
  const GrayImage photo = read_gray(data() / "photos/collage-1986x1545.jpg");
  const DetectOptions options{.grouping = Grouping::opencv, .min_neighbors = 0};
  const test::TempDir folder;
  using Key = std::tuple<int, int, int, int>;
  const auto add = [](std::set<Key>& boxes, const std::vector<Detection>& found) {
    for (const Detection& d : found) boxes.emplace(d.box.x, d.box.y, d.box.width, d.box.height);
  };
  std::set<Key> expected;
  int branches = 0;
  for (int tip = 0; tip < static_cast<int>(tree.stages.size()); ++tip) {
    if (std::any_of(tree.stages.begin(), tree.stages.end(),
                    [&](const Stage& stage) { return stage.parent == tip; }))
      continue;
    Cascade chain = tree;
    chain.stages.clear();
    for (int i = tip; i >= 0; i = tree.stages[i].parent)
      chain.stages.insert(chain.stages.begin(), tree.stages[i]);
    for (size_t i = 0; i < chain.stages.size(); ++i) chain.stages[i].parent = static_cast<int>(i) - 1;
    save_cascade(chain, folder / "branch.xml");
    cv::CascadeClassifier classifier(folder / "branch.xml");
    add(expected, oracle::detect(classifier, photo, options));
    ++branches;
  }
  std::set<Key> found;
  add(found, Detector(tree).detect(photo, options));
  EXPECT_GT(branches, 1);
  EXPECT_GT(found.size(), 10);
  EXPECT_EQ(found, expected);
}

TEST_F(RealCascades, ThoseThatOpenCvRefusesMatchTheReference) {
  const GrayImage photo = read_gray(data() / "photos/tram-500x375.jpg");
  const DetectOptions options{.scale_factor = 1.3, .grouping = Grouping::opencv, .min_neighbors = 0};
  size_t found = 0;
  for (const char* name :
       {"cascades/hog_matlab_stop_sign.xml", "cascades/hog_matlab_car.xml", "cascades/hog_plate.xml",
        "cascades/hog_wrong_type_id.xml", "cascades/lbp_deep_blank_first_line.xml", "checkpoints/hog_20x20",
        "checkpoints/lbp_unfinished"}) {
    const Cascade cascade = load_cascade(data() / "wild" / name);
    const std::vector<Detection> expected = reference::detect(cascade, photo, options);
    EXPECT_EQ(reference::without_scores(Detector(cascade).detect(photo, options)), expected) << name;
    found += expected.size();
  }
  EXPECT_GT(found, 20);
}

TEST_F(RealCascades, HogCascadesFromOpenCvAndMatlabFindCars) {
  const Dataset cars = read_dataset(data() / "cars/test.txt");
  for (const char* name : {"hog_wrong_type_id.xml", "hog_matlab_car.xml"}) {
    EXPECT_GT(evaluate(Detector(load_cascade(data() / "wild/cascades" / name)), cars, {.min_iou = 0.3}).ap,
              0.85)
        << name;
  }
}

TEST_F(RealCascades, ScoresRankFacesAtLeastAsWellAsOpenCvsNeighbourCounts) {
  const std::vector<Scene> scenes = load_scenes(read_dataset(data() / "faces/test.txt"));
  for (const char* name : {"frontalface_default", "frontalface_alt2", "lbpcascade_frontalface"}) {
    const Detector detector(load_cascade(name));
    std::vector<Outcome> by_count;
    int objects = 0;
    for (const Scene& scene : scenes) {
      std::vector<Detection> found =
          detector.detect(scene.image, {.grouping = Grouping::opencv, .min_neighbors = 1});
      for (Detection& detection : found) detection.score = detection.neighbors;
      for (const Outcome& outcome : match(scene.boxes, found, 0.3)) by_count.push_back(outcome);
      objects += static_cast<int>(scene.boxes.size());
    }
    const double baseline = summarise(by_count, 0, objects).ap;
    EXPECT_GE(evaluate(detector, scenes, {.min_iou = 0.3}).ap, baseline) << name;
    EXPECT_GE(evaluate(detector, scenes, {{.grouping = Grouping::opencv, .min_neighbors = 1}, 0.3}).ap,
              baseline)
        << name;
  }
}

}  // namespace
}  // namespace haarrier
