#include "io/annotated_folder.h"
#include "io/file.h"
#include "io/vec.h"
#include "support/command.h"

namespace haarrier {
namespace {

using testing::HasSubstr;

class ConvertData : public io_test::AnnotatedFolder {
 protected:
  test::CommandResult convert(std::vector<std::string> words) const {
    words.insert(words.begin(), {HAARRIER_COMMAND, "convert"});
    return test::run_command(words, dir.path());
  }

  void SetUp() override {
    for (const std::string pet : {"cat", "dog"}) {
      add_image("pets/" + pet + ".png");
      dir.write("pets/" + pet + ".xml", voc(pet + ".png", pet));
    }
  }
};

TEST_F(ConvertData, KeepsOneLabelAndTheOtherPhotos) {
  ASSERT_EQ(convert({"pets", "out/cats.txt", "--label", "cat"}).status, 0);
  EXPECT_EQ(read_file(dir / "out/cats.txt"), "../pets/cat.png 1 10 20 30 40\n../pets/dog.png 0\n");
  ASSERT_EQ(convert({"out/cats.txt", "out/cats.json", "--label", "puss"}).status, 0);
  EXPECT_EQ(read("out/cats.json"), "pets/cat.png: puss 10 20 30 40; pets/dog.png:");
}

TEST_F(ConvertData, NeverOverwritesAnInput) {
  for (const auto& [to, format] :
       {std::pair{"pets", "voc"}, {"pets/dog.png", "csv"}, {"pets/../pets/cat.xml", "coco"}})
    EXPECT_THAT(convert({"pets", to, "--to", format}).err, HasSubstr("one of the inputs")) << to;
  EXPECT_EQ(read_file(dir / "pets/cat.xml"), voc("cat.png", "cat"));
}

TEST_F(ConvertData, AsksForAFormatThatTheNameDoesNotGive) {
  const test::CommandResult result = convert({"pets", "out"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("--to voc"));
}

TEST_F(ConvertData, GivesSamplesFilesOfTheirOwn) {
  write_vec(dir / "a.vec", std::vector(2, GrayImage({6, 4})));
  ASSERT_EQ(convert({"a.vec", "a.txt", "--window", "6x4"}).status, 0);
  EXPECT_EQ(read("a.txt"), "a_images/a_000001.png:  0 0 6 4; a_images/a_000002.png:  0 0 6 4");
}

}  // namespace
}  // namespace haarrier
