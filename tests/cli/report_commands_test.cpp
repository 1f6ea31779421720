#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "haarrier/cascade_file.h"
#include "haarrier/image_file.h"
#include "io/file.h"
#include "io/vec.h"
#include "samples/demo_scenes.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class ReportCommands : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"a.png", "b.png"})
      write_image(folder / name, draw_owl_scene(Random(*name), 1).image);
    folder.write("list.txt", "a.png 2 10 10 50 50 100 100 80 80\nb.png 0\n");
    folder.write("labels.csv",
                 "filename,class,xmin,ymin,xmax,ymax\na.png,owl,10,10,60,60\na.png,owl,100,100,180,180\n"
                 "b.png,moon,10,10,90,90\n");
  }

  test::CommandResult haarrier(std::vector<std::string> words) const {
    words.insert(words.begin(), HAARRIER_COMMAND);
    return test::run_command(words, folder.path());
  }

  json json_from(std::vector<std::string> words) const {
    words.insert(words.end(), {"--format", "json"});
    return json::parse(haarrier(words).out);
  }

  test::TempDir folder;
};

TEST_F(ReportCommands, InspectTellsAModelFromData) {
  const Cascade face = load_cascade("face");
  save_cascade(face, folder / "face.xml");
  for (const char* name : {"face", "face.xml"}) {
    const json model = json_from({"inspect", name});
    EXPECT_EQ(model["stages"], face.stages.size());
    EXPECT_EQ(model["window"]["width"], face.window.width);
  }
  EXPECT_EQ(json_from({"inspect", "list.txt"})["empty_images"], 1);
  EXPECT_EQ(json_from({"inspect", "labels.csv"})["boxes"], 3);
  EXPECT_EQ(json_from({"inspect", "labels.csv", "--label", "owl"})["boxes"], 2);
  EXPECT_EQ(json_from({"inspect", "labels.csv", "--label", "*"})["boxes"], 3);
  folder.write("bg.txt", "a.png\nb.png\n");
  EXPECT_EQ(json_from({"inspect", "bg.txt"})["empty_images"], 2);
  write_vec(folder / "wide.vec", std::vector(3, GrayImage({30, 10})));
  const json samples = json_from({"inspect", "wide.vec", "--window", "30x10"});
  EXPECT_EQ(samples["box_shape"]["median"], 3);
  EXPECT_EQ(samples["warnings"].back()["cause"], "sample 2 is the same picture as sample 0");
}

TEST_F(ReportCommands, InspectListsEveryProblemAndStillWritesItsPage) {
  folder.write("b.png", read_file(folder / "b.png").substr(0, 3000));
  folder.write("list.txt", "a.png 1 10 10 50 50\nb.png 1 10 10 50 50\ngone.png 0\n");
  const auto result = haarrier({"inspect", "list.txt", "--report", "page.html"});
  EXPECT_EQ(result.status, 1);
  const auto lists_both = AllOf(HasSubstr("2 problems"), HasSubstr("list.txt:2"), HasSubstr("list.txt:3"));
  EXPECT_THAT(result.out, lists_both);
  EXPECT_THAT(read_file(folder / "page.html"), lists_both);
}

TEST_F(ReportCommands, EvalChoosesALabelAndComparesModels) {
  EXPECT_THAT(haarrier({"eval", "face", "labels.csv"}).err, AllOf(HasSubstr("owl"), HasSubstr("moon")));
  const json both = json_from({"eval", "face", "cat", "labels.csv", "--label", "owl"})["models"];
  ASSERT_EQ(both.size(), 2);
  json alone = json_from({"eval", "cat", "list.txt"});
  alone["model"] = "cat";
  EXPECT_EQ(both[1], alone);
  EXPECT_THAT(haarrier({"eval", "face", "list.txt", "list.txt"}).err, HasSubstr("a model belongs here"));
}

TEST_F(ReportCommands, EvalTakesTheSizeOfAVecsSamples) {
  ASSERT_EQ(haarrier({"createsamples", "-info", "list.txt", "-vec", "a.vec", "-w", "40", "-h", "30"}).status,
            0);
  EXPECT_EQ(json_from({"eval", "face", "a.vec", "--window", "40x30"})["objects"], 2);
}

TEST_F(ReportCommands, AReportIsRefusedBeforeTheWorkIfItWouldDestroyAFileOrCannotBeWritten) {
  fs::create_symlink("a.png", folder / "link.html");
  fs::create_hard_link(folder / "a.png", folder / "same.html");
  const std::string before = read_file(folder / "a.png") + read_file(folder / "list.txt");
  for (const char* report :
       {"list.txt", "a.png", "link.html", "same.html", "labels.csv", "no/page.html", "."}) {
    for (const auto& result : {haarrier({"eval", "face", "list.txt", "--report", report}),
                               haarrier({"inspect", "list.txt", "--report", report})}) {
      EXPECT_EQ(result.status, 1) << report;
      EXPECT_EQ(result.out, "") << report;
    }
  }
  EXPECT_TRUE(read_file(folder / "a.png") + read_file(folder / "list.txt") == before);
  folder.write("page.html", "an earlier report");
  EXPECT_EQ(haarrier({"eval", "face", "list.txt", "--report", "page.html"}).status, 0);
  EXPECT_THAT(read_file(folder / "page.html"), HasSubstr("<h1>face on list.txt</h1>"));
}

}  // namespace
}  // namespace haarrier
