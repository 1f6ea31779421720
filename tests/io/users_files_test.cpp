#include "haarrier/cascade_file.h"
#include "haarrier/dataset.h"
#include "io/helpers.h"
#include "io/image/folder.h"
#include "io/lists/image_list.h"
#include "io/vec.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using UsersFiles = test::SharedDataTest;

fs::path wild(const fs::path& name) { return test::shared_dir() / "data/wild" / name; }
fs::path input(const fs::path& name) { return test::shared_dir() / "inputs" / name; }

TEST_F(UsersFiles, EveryCascadeLoadsAndSurvivesSaving) {
  const test::TempDir dir;
  for (const char* folder : {"cascades", "checkpoints"}) {
    for (const fs::path& path : fs::directory_iterator(wild(folder))) {
      const Cascade cascade = load_cascade(path);
      EXPECT_EQ(cascade.branches(), path.filename() == "old_pie6_stage_tree.xml") << path;
      save_cascade(cascade, dir / "a.yml");
      EXPECT_TRUE(load_cascade(dir / "a.yml") == cascade) << path;
    }
  }
}

TEST_F(UsersFiles, FoldersEqualTheirTwins) {
  for (const std::string name : {"holmes", "digits_deep", "pie6_stage_tree"}) {
    const Cascade twin = load_cascade(wild("cascades/old_" + name + ".xml"));
    EXPECT_TRUE(load_cascade(wild("directories") / name, twin.window) == twin) << name;
  }
  for (const char* name : {"haar_gate", "lbp_crlf", "hog_20x20"}) {
    const fs::path folder = wild("checkpoints") / name;
    EXPECT_TRUE(load_cascade(folder) == load_cascade(folder / "cascade.xml")) << name;
  }
}

TEST_F(UsersFiles, EveryWayOfSavingAListGivesTheSameFiveBoxes) {
  const std::vector<std::vector<Box>> expected = {
      {{20, 10, 40, 40}}, {{5, 5, 30, 30}, {60, 30, 50, 50}}, {{70, 40, 44, 44}}, {{10, 50, 36, 36}}};
  std::vector<fs::path> lists(fs::directory_iterator(input("same")), {});
  lists.push_back(input("other-computer.txt"));
  for (const fs::path& list : lists) {
    if (list.extension() != ".txt") continue;
    std::vector<std::vector<Box>> boxes;
    for (const AnnotatedImage& image : read_dataset(list).images) boxes.push_back(image.boxes);
    EXPECT_EQ(boxes, expected) << list;
  }
}

TEST_F(UsersFiles, RefusalsNameTheirCause) {
  EXPECT_ERROR(read_dataset(input("refuse/wrong-count.txt")), ":1: promises 3 boxes and holds 1");
  EXPECT_ERROR(read_dataset(input("refuse/points.txt")), ":1: has two numbers for each box");
  EXPECT_ERROR(read_dataset(input("refuse/corners.txt")), "x1 y1 x2 y2");
  EXPECT_ERROR(read_dataset(input("refuse/missing-image.txt")), ":2: cannot find ../images/gone.png");
  EXPECT_ERROR(read_dataset(wild("lists/info_wrong_counts.txt")), ":2: promises 5 boxes and holds 1");
  EXPECT_ERROR(read_dataset(wild("lists/info_points_only.dat")), ":1: has two numbers for each box");
  EXPECT_ERROR(read_vec(input("refuse/empty.vec")), "promises 100 samples and the file holds none");
}

TEST_F(UsersFiles, ListsGiveTheirImagesNames) {
  for (const fs::path& list : fs::directory_iterator(wild("lists"))) {
    const std::vector<ListedImage> images = read_image_list(list).images;
    EXPECT_GE(images.size(), 10) << list;
    for (const ListedImage& image : images)
      EXPECT_TRUE(has_image_extension(image.path.native())) << image.origin;
  }
}

TEST_F(UsersFiles, VecFilesHoldWhatTheirLengthSays) {
  for (const auto& [name, count] : {std::pair{"cars_merged_25x10", 1500},
                                    {"gui_36x24", 100},
                                    {"ore_short_24x24", 253},
                                    {"ears_short_24x48", 2},
                                    {"short_32x32", 126}}) {
    EXPECT_EQ(read_vec(wild("vec") / name += ".vec").count(), count) << name;
  }
}

}  // namespace
}  // namespace haarrier
