#include "haarrier/dataset.h"

#include "haarrier/image_file.h"
#include "io/helpers.h"
#include "io/lists/image_list.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Lists : public testing::Test {
 protected:
  fs::path add_image(const fs::path& name) const {
    fs::create_directories((dir / name).parent_path());
    write_image(dir / name, GrayImage({100, 80}));
    return dir / name;
  }
  fs::path list(std::string_view text) const { return dir.write("list.txt", text); }

  test::TempDir dir;
  fs::path plain = add_image("pos/a.png");
  fs::path awkward = add_image("pos/é 2 (3).png");
};

TEST_F(Lists, EveryWayOfSavingGivesTheSameBoxes) {
  const std::u16string wide = u"\uFEFFpos/a.png 1 1 2 30 40\r\npos/é 2 (3).png 2 5 6 7 8 9 9 9 9\r\n";
  const std::string_view texts[] = {
      "pos/a.png 1 1 2 30 40\npos/é 2 (3).png 2 5 6 7 8 9 9 9 9\n",
      "\uFEFFpos\\a.png\t1\t1\t2\t30\t40\r\n\r\n.\\pos\\é 2 (3).png  2  5 6 7 8  9 9 9 9 ",
      "# cats\r\"pos/a.png\" 1.0 1.0 2.0 3e1 +40 # blurred\r'pos/é 2 (3).png' 2 5 6 7 8 9 9 9 9",
      "Cats of 2024\nfile n x y w h\nPOS/A.PNG 1 1 2 30 40\npos//é 2 (3).PNG 2 5 6 7 8 9 9 9 9",
      "pos/a.png\n1\n1 2\n30 40\npos/é 2 (3).png 2\n 5 6 7 8\n 9 9 9 9",
      "pos/a.png 1 1 2 30 40 pos/é 2 (3).png 3 5 6 7 8 0 0 0 0 9 9 9 9",
      "pos/a.png 0\npos/é 2 (3).png 1 5 6 7 8\npos/a.png 1 1 2 30 40\n./pos/é 2 (3).png 2 5 6 7 8 9 9 9 9",
      "C:\\Users\\me\\pos\\a.png 1 1 2 30 40\nhome/me/pos/é 2 (3).png 2 5 6 7 8 9 9 9 9",
      {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()},
  };
  for (const std::string_view text : texts) {
    SCOPED_TRACE(text);
    const Dataset dataset = read_dataset(list(text));
    ASSERT_EQ(dataset.images.size(), 2);
    EXPECT_EQ(dataset.images[0].path, plain);
    EXPECT_EQ(dataset.images[0].size, (Size{100, 80}));
    EXPECT_THAT(dataset.images[0].boxes, ElementsAre(Box{1, 2, 30, 40}));
    EXPECT_EQ(dataset.images[1].path, awkward);
    EXPECT_THAT(dataset.images[1].boxes, ElementsAre(Box{5, 6, 7, 8}, Box{9, 9, 9, 9}));
  }
}

TEST_F(Lists, KeepOverhangsAndSayWhatWasAssumed) {
  const Dataset dataset = read_dataset(list("\n/old/pos/a.png 2 -5 -5 20 20 90.5 70 20 20"));
  EXPECT_THAT(dataset.images[0].boxes, ElementsAre(Box{-5, -5, 20, 20}, Box{90.5, 70, 20, 20}));
  EXPECT_THAT(dataset.images[0].origin, testing::EndsWith("list.txt:2"));
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("1 path was re-rooted")));
}

TEST_F(Lists, ReportAllProblemsInOrder) {
  dir.write("broken.png", "text");
  const std::string error = io_test::error_of([&] {
    read_dataset(
        list("pos/a.png 3 1 2 3 4\ngone.png 0\nbroken.png 0\npos/a.png 1 1 2 -3 4\n"
             "pos/a.png 1 100 0 5 5\npos/a.png 1 1 2 3O 4\npos/a.png\npos/a.png 1 2 3 4"));
  });
  size_t position = 0;
  for (const char* cause :
       {":1: promises 3 boxes and holds 1", ":2: cannot find gone.png", "broken.png: is not a JPEG",
        ":4: box 1 (1 2 -3 4) has no area", ":5: box 1 (100 0 5 5) lies outside a.png, which is 100x80",
        ":6: \"3O 4\" stands where a number belongs", ":7: \"pos/a.png\" has no count",
        ":8: has 4 numbers"}) {
    position = error.find(cause, position);
    ASSERT_NE(position, std::string::npos) << cause << " in\n" << error;
  }
}

TEST_F(Lists, NameTheMistakesThatRunThroughAFile) {
  EXPECT_ERROR(read_dataset(list("pos/a.png 2 1 2 3 4\npos/a.png 1 40 30")),
               ":1: has two numbers for each box");
  EXPECT_ERROR(read_dataset(list("pos/a.png 2 1 2 3 4")), "promises 2 boxes and holds 1");
  EXPECT_ERROR(read_dataset(list("pos/a.png 3 50 40 90 70 1 1 9 9 60 9 99 50")), "write 50 40 40 30");
  EXPECT_ERROR(read_dataset(list("# nothing yet")), "names no images");
  EXPECT_ERROR(read_dataset(list("<svg/>")), "is XML, but neither");
  EXPECT_ERROR(read_dataset(plain), "is not a text file");
}

TEST_F(Lists, NeverGuessBetweenFiles) {
  add_image("a.png");
  EXPECT_ERROR(read_dataset(list("D:\\work\\pos\\a.png 0")),
               plain.native() + " or " + (dir / "a.png").native());
  EXPECT_ERROR(read_dataset(list("neg/a.png 0")), "cannot find neg/a.png");
}

TEST_F(Lists, LookBesideTheListAndThenInTheWorkingDirectory) {
  const fs::path beside = add_image("lists/pos/a.png");
  const fs::path path = dir.write("lists/bg.txt", "pos/a.png\npos/é 2 (3).png");
  const fs::path before = fs::current_path();
  fs::current_path(dir.path());
  const Dataset dataset = read_backgrounds(path);
  fs::current_path(before);
  EXPECT_EQ(dataset.images.at(0).path, beside);
  EXPECT_EQ(dataset.images.at(1).path, "pos/é 2 (3).png");
}

TEST_F(Lists, BackgroundsComeFromAListAFolderOrOneImage) {
  EXPECT_EQ(read_backgrounds(list("# dogs\r\npos\\a.png \r\n\r\n\"pos/é 2 (3).png\"")).images.size(), 2);
  EXPECT_EQ(read_backgrounds(list("pos/a.png 0")).images.at(0).path, plain);
  EXPECT_EQ(read_backgrounds(dir.path()).images.at(1).path, awkward);
  EXPECT_EQ(read_backgrounds(plain).images.at(0).size, (Size{100, 80}));
  EXPECT_ERROR(read_backgrounds(list("pos/a.png 1 1 2 3 4")), "has boxes");
  EXPECT_ERROR(read_backgrounds(dir.write("none/notes.txt", "").parent_path()), "holds no images");
}

TEST_F(Lists, ImagesToScanKeepRepeatsAndMissingFiles) {
  for (const char* text :
       {"pos/a.png\n\ngone 2.png\npos/a.png", "pos/a.png 1 1 2 3 4\n\ngone 2.png 0\npos/a.png 3 1 1"}) {
    const std::vector<ListedImage> images = read_image_list(list(text)).images;
    ASSERT_EQ(images.size(), 3);
    EXPECT_EQ(images[1].path, dir / "gone 2.png");
    EXPECT_THAT(images[1].origin, testing::EndsWith("list.txt:3"));
    EXPECT_EQ(images[2].path, plain);
  }
}

}  // namespace
}  // namespace haarrier
