#include "support/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "haarrier/haarrier.h"
#include "image/cutout.h"
#include "image/painter.h"
#include "io/file.h"
#include "samples/demo_scenes.h"
#include "support/files.h"
#include "support/printing.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// A folder with the demo's model, and some new scenes listed in owls.txt.
class Command : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    demo_folder.emplace();
    demo = test::run_command({HAARRIER_COMMAND, "demo", "-o", "new/demo"}, demo_folder->path());
  }
  static void TearDownTestSuite() { demo_folder.reset(); }

  void SetUp() override {
    fs::copy_file(*demo_folder / "new/demo/owl.xml", folder / "owl.xml");
    fs::create_directory(folder / "scenes");
    std::string list;
    for (int i = 0; i < 4; ++i) {
      const Scene& scene = scenes.emplace_back(draw_owl_scene(Random(100 + i), i));
      write_image(folder / fmt::format("scenes/{}.png", i), scene.image);
      list += fmt::format("scenes/{}.png {}", i, i);
      for (const Box& box : scene.boxes)
        list += fmt::format(" {:.0f} {:.0f} {:.0f} {:.0f}", box.x, box.y, box.width, box.height);
      list += '\n';
    }
    folder.write("owls.txt", list);
  }

  CommandResult run(std::vector<std::string> words) const {
    words.insert(words.begin(), HAARRIER_COMMAND);
    return test::run_command(words, folder.path());
  }

  static inline std::optional<test::TempDir> demo_folder;
  static inline CommandResult demo;
  test::TempDir folder;
  std::vector<Scene> scenes;
};

std::vector<json> json_lines(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

TEST_F(Command, DemoTrainsAGoodDetectorAndDrawsItsResult) {
  EXPECT_EQ(demo.status, 0) << demo.err;
  EXPECT_THAT(demo.out, AllOf(HasSubstr("It stopped because"),
                              testing::ContainsRegex("New scenes: AP (1\\.0|0\\.9[5-9])")));
  EXPECT_GT(read_rgb(*demo_folder / "new/demo/result.png").width, 900);
}

TEST_F(Command, DetectPrintsALineForEachImageAsOftenAsItIsNamed) {
  const CommandResult result =
      run({"detect", "owl.xml", "scenes/3.png", "scenes", "--list", "owls.txt", "--format", "jsonl"});
  ASSERT_EQ(result.status, 0) << result.err;
  const std::vector<json> lines = json_lines(result.out);
  const std::vector<size_t> order = {3, 0, 1, 2, 3, 0, 1, 2, 3};
  ASSERT_EQ(lines.size(), order.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(lines[i]["image"], fmt::format("scenes/{}.png", order[i]));
    EXPECT_EQ(lines[i]["width"], 320);
    EXPECT_EQ(lines[i]["detections"].size(), order[i]);
  }
}

TEST_F(Command, EveryFormatGivesTheLibrarysBox) {
  const Detection d = Detector(load_cascade(folder / "owl.xml")).detect(scenes[1].image).at(0);
  const auto output = [&](const char* format) {
    return run({"detect", "owl.xml", "scenes/1.png", "--format", format}).out;
  };
  const Rect b = d.box;
  EXPECT_EQ(output("info"), fmt::format("scenes/1.png 1 {} {} {} {}\n", b.x, b.y, b.width, b.height));
  EXPECT_EQ(output("csv"),
            fmt::format("image,x,y,width,height,score,neighbors\nscenes/1.png,{},{},{},{},{:.6f},{}\n", b.x,
                        b.y, b.width, b.height, d.score, d.neighbors));
  EXPECT_THAT(output("text"), StartsWith(fmt::format("scenes/1.png: 1 found\n  x {}  y {}  size {}x{}", b.x,
                                                     b.y, b.width, b.height)));
  EXPECT_EQ(json::parse(output("jsonl"))["detections"][0], (json{{"x", b.x},
                                                                 {"y", b.y},
                                                                 {"width", b.width},
                                                                 {"height", b.height},
                                                                 {"score", d.score},
                                                                 {"neighbors", d.neighbors}}));
}

TEST_F(Command, AwkwardNamesStayTextAndReadBack) {
  for (const char* name : {"=1+1.png", "a, \"b\" 2.png", "#1.png", "-x.png"}) {
    fs::copy_file(folder / "scenes/1.png", folder / name);
    folder.write("found.txt", run({"detect", "owl.xml", "--format", "info", "--", name}).out);
    EXPECT_TRUE(fs::equivalent(read_dataset(folder / "found.txt").images.at(0).path, folder / name)) << name;
    EXPECT_EQ(json::parse(run({"detect", "owl.xml", "--format", "jsonl", "--", name}).out)["image"], name);
  }
  EXPECT_THAT(run({"detect", "owl.xml", "=1+1.png", "--format", "csv"}).out, HasSubstr("\n./=1+1.png,"));
  EXPECT_THAT(run({"detect", "owl.xml", "a, \"b\" 2.png", "--format", "csv"}).out,
              HasSubstr("\n\"a, \"\"b\"\" 2.png\","));
}

TEST_F(Command, ARegionAMaskOrLargestNarrowsTheSearch) {
  const auto count = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"detect", "owl.xml", "scenes/3.png", "--format", "jsonl"});
    return json::parse(run(flags).out)["detections"].size();
  };
  const Box owl = scenes[3].boxes[0];
  GrayImage mask(scenes[3].image.size());
  for (int y = 0; y < owl.height; ++y)
    std::fill_n(mask.row(y + static_cast<int>(owl.y)) + static_cast<int>(owl.x), static_cast<int>(owl.width),
                255);
  write_image(folder / "mask.png", mask);
  EXPECT_EQ(count({}), 3);
  EXPECT_EQ(count({"--largest"}), 1);
  EXPECT_EQ(count({"--mask", "mask.png"}), 1);
  EXPECT_EQ(count({"--region", fmt::format("{:.0f},{:.0f},{:.0f},{:.0f}", owl.x - 8, owl.y - 8,
                                           owl.width + 16, owl.height + 16)}),
            1);
  EXPECT_EQ(count({"--min-size", "200"}), 0);
}

TEST_F(Command, RotateFindsTurnedOwlsAndGivesTheirAngle) {
  const Box owl = scenes[1].boxes[0];
  for (const double angle : {-50.0, 90.0, 125.0}) {
    GrayImage picture({300, 300});
    warp(scenes[1].image, turned({owl.x + owl.width / 2, owl.y + owl.height / 2}, -angle), picture.size(),
         picture.pixels.data());
    write_image(folder / "turned.png", picture);
    const auto detect = [&](const char* degrees) {
      return json::parse(run({"detect", "owl.xml", "turned.png", "--format", "jsonl", "--rotate", degrees})
                             .out)["detections"];
    };
    EXPECT_EQ(detect("0").size(), 0) << angle;
    const json found = detect("180");
    ASSERT_EQ(found.size(), 1) << angle;
    // The owl itself leans by up to 15 degrees.
    EXPECT_NEAR(found[0]["angle"], angle, 22);
    const Box box{found[0]["x"], found[0]["y"], found[0]["width"], found[0]["height"]};
    EXPECT_GT(iou(box, {150 - owl.width / 2, 150 - owl.height / 2, owl.width, owl.height}), 0.7);
  }
}

TEST_F(Command, TrainsOnOnePictureAndTakesItsMirrorImageForSomethingElse) {
  GrayImage mark({120, 120}, 230);
  Painter painter(mark, place_over({0, 0, 120, 120}, {2, 2}));
  painter.rectangle(-0.5, 0, 0.2, 0.8, 20);
  painter.rectangle(0.1, -0.6, 0.6, 0.2, 20);
  painter.rectangle(0, 0, 0.4, 0.15, 20);
  write_image(folder / "mark.png", mark);
  const CommandResult result = run({"train", "mark.png", "-o", "mark.xml", "--effort", "fast"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("not mirrored"),
                                HasSubstr("detectMultiScale(gray, scaleFactor=1.1, minNeighbors=")));

  GrayImage scene = scenes[0].image;
  const Quad right_way = corners_of_box({30, 40, 70, 70});
  const Quad other = corners_of_box({190, 110, 70, 70});
  Cutout(mark).paste(right_way, scene);
  for (int y = 0; y < mark.height; ++y) std::reverse(mark.row(y), mark.row(y) + mark.width);
  Cutout(mark).paste(other, scene);
  const std::vector<Detection> found = Detector(load_cascade(folder / "mark.xml")).detect(scene);
  ASSERT_EQ(found.size(), 1);
  EXPECT_GT(iou(found[0].box, {30, 40, 70, 70}), 0.7);
}

TEST_F(Command, ABadImageInABatchIsReportedAndTheRestAreDone) {
  folder.write("cut.png", read_file(folder / "scenes/1.png").substr(0, 2000));
  folder.write("list.txt", "scenes/1.png\ngone.png\ncut.png\nscenes/2.png\n");
  const CommandResult result = run({"detect", "owl.xml", "--list", "list.txt", "--format", "jsonl"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(json_lines(result.out).size(), 2);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("list.txt:2: gone.png"), HasSubstr("list.txt:3: cut.png"), HasSubstr("fix:")));
}

TEST_F(Command, DrawWritesACopyOfEachImageAndNeverReplacesOne) {
  fs::copy_file(folder / "scenes/2.png", folder / "1.png");
  ASSERT_EQ(run({"detect", "owl.xml", "scenes/0.png", "scenes/1.png", "1.png", "--draw", "marked"}).status,
            0);
  EXPECT_TRUE(read_rgb(folder / "marked/0.png") == to_rgb(scenes[0].image));
  EXPECT_FALSE(read_rgb(folder / "marked/1.png") == to_rgb(scenes[1].image));
  EXPECT_TRUE(fs::exists(folder / "marked/1-2.png"));
  for (const char* target : {"scenes", "scenes/../scenes/1.png"}) {
    const CommandResult result = run({"detect", "owl.xml", "scenes/1.png", "--draw", target});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("one of the inputs"));
  }
  EXPECT_TRUE(read_gray(folder / "scenes/1.png") == scenes[1].image);
}

TEST_F(Command, EvalCountsWhatDetectFinds) {
  const json result = json::parse(run({"eval", "owl.xml", "owls.txt", "--format", "json"}).out);
  EXPECT_EQ(result["objects"], 6);
  EXPECT_EQ(result["ap"], 1.0);
  EXPECT_EQ(result["precision"], 1.0);
  EXPECT_EQ(result["recall"], 1.0);
  EXPECT_THAT(run({"eval", "owl.xml", "owls.txt", "--iou", "1"}).out, StartsWith("AP 0."));
}

TEST_F(Command, ConvertKeepsTheDetectionsOrRefuses) {
  const std::string expected = run({"detect", "owl.xml", "scenes"}).out;
  ASSERT_EQ(run({"convert", "owl.xml", "owl.json.gz"}).status, 0);
  ASSERT_EQ(run({"convert", "owl.json.gz", "old.yml", "--to", "old"}).status, 0);
  EXPECT_EQ(run({"detect", "old.yml", "scenes"}).out, expected);
  EXPECT_EQ(run({"convert", "lbpcascade_frontalface", "lbp.xml", "--to", "old"}).status, 1);
  EXPECT_FALSE(fs::exists(folder / "lbp.xml"));
  ASSERT_EQ(run({"convert", "eye", "stages", "--to", "stages"}).status, 0);
  EXPECT_EQ(run({"detect", "stages", "scenes", "--window", "20x20", "--all"}).out,
            run({"detect", "eye", "scenes", "--all"}).out);
}

TEST_F(Command, TrainNamesEveryProblemBeforeItStarts) {
  folder.write("bad.txt", "scenes/1.png 2 5 5 30 30\nscenes/2.png 1 5 5 30 30\ngone.png 1 5 5 30 30\n");
  folder.write("bg.txt", "scenes/0.png\nowl.xml\n");
  const CommandResult result = run({"train", "bad.txt", "--background", "bg.txt", "-o", "new.xml"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("bad.txt:1:"), HasSubstr("bad.txt:3:"), HasSubstr("bg.txt:2:"),
                                HasSubstr("fix:")));
  EXPECT_FALSE(fs::exists(folder / "new.xml"));

  folder.write("scenes/3.png", read_file(folder / "scenes/3.png").substr(0, 2000));
  EXPECT_THAT(run({"train", "owls.txt", "-o", "new.xml"}).err, HasSubstr("owls.txt:4: scenes/3.png"));
  EXPECT_THAT(run({"train", "owls.txt", "-o", "nowhere/new.xml"}).err, HasSubstr("nowhere/new.xml"));
  EXPECT_THAT(run({"train", "owls.txt", "-o", "model"}).err, HasSubstr("extension"));
}

TEST_F(Command, ABrokenOrMissingModelIsNamed) {
  folder.write("cut.xml", read_file(folder / "owl.xml").substr(0, 900));
  for (const char* model : {"cut.xml", "gone.xml", "frontalfase"}) {
    const CommandResult result = run({"detect", model, "scenes"});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, AllOf(HasSubstr(model), HasSubstr("fix:")));
  }
}

TEST_F(Command, AFlagThatCannotWorkIsNotPassedOverInSilence) {
  for (const auto& [flag, value] :
       {std::pair("--region", "900,0,50,50"), {"--window", "50"}, {"--draw", "out.gif"}}) {
    const CommandResult result = run({"detect", "owl.xml", "scenes/1.png", flag, value});
    EXPECT_EQ(result.status, 1) << flag;
    EXPECT_THAT(result.err, HasSubstr("fix:"));
  }
}

TEST_F(Command, AWrongCallEndsWithStatusTwo) {
  const std::vector<std::vector<std::string>> calls = {
      {},
      {"detcet"},
      {"detect", "owl.xml"},
      {"detect", "owl.xml", "scenes", "--scale-factor", "1"},
      {"detect", "owl.xml", "scenes", "--min-size", "big"},
      {"detect", "owl.xml", "scenes", "--all", "--min-score", "0.5"},
      {"eval", "owl.xml", "owls.txt", "--iou", "50"},
      {"detect", "owl.xml", "scenes", "--min-size", "100", "--max-size", "50"},
      {"detect", "owl.xml", "scenes", "--rotate", "9", "--format", "info"},
      {"train", "owls.txt"},
      {"train", "owls.txt", "-o", "a.xml", "--window", "2x2"}};
  for (const auto& call : calls) {
    const CommandResult result = run(call);
    EXPECT_EQ(result.status, 2) << fmt::format("{}", fmt::join(call, " "));
    EXPECT_NE(result.err, "");
  }
}

TEST_F(Command, ASlipGetsItsFix) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> slips = {
      {{"detcet", "owl.xml", "scenes"}, "did you mean detect?"},
      {{"detect", "owl.xml", "scenes", "--min-neighbours", "2"}, "did you mean --min-neighbors?"},
      {{"detect", "owl.xml", "scenes", "-min_size=30"}, "did you mean --min-size?"},
      {{"detect", "owl.xml", "scenes", "--format", "json"}, "did you mean jsonl?"},
      {{"train", "owls.txt", "--outpt", "a.xml"}, "did you mean --output?"},
      {{"detect", "owl.xml", "scenes", "-o", "a.png"}, "see haarrier detect --help"},
      {{"detect", "owl.xml", "scenes", "--draw", ""}, "--draw: its value is empty"},
      {{"detect", "owl.xml", "scenes", "--min-score", ""}, "--min-score: its value is empty"},
      {{"detect", "owl.xml", "owls.txt"}, "--list owls.txt"},
      {{"detect", "owl.xml", "0"}, "camera:0"},
      {{"inspect", "owl.xml", "--label", "owl"}, "leave out --label"},
      {{"train", "owls.txt", "-o", "a.xml", "--report", "./a.xml"}, "a name of its own"},
      {{"train", "owls.txt", "-o", "a.xml", "--report", "a.xml.checkpoint"}, "a name of its own"}};
  for (const auto& [call, fix] : slips) {
    const CommandResult result = run(call);
    EXPECT_NE(result.status, 0) << fix;
    EXPECT_THAT(result.err, HasSubstr(fix));
  }
  EXPECT_THAT(run({"help", "detect"}).out, HasSubstr("--min-size"));
}

TEST_F(Command, ArgumentsAreTakenAsTheyAreWritten) {
  for (const char* name : {"[2019]", "[a,b]", "train"}) {
    fs::create_directory(folder / name);
    fs::copy_file(folder / "scenes/1.png", folder / name / "two\nlines.png");
    EXPECT_THAT(run({"detect", "owl.xml", name}).out,
                StartsWith(name + std::string("/two lines.png: 1 found")));
  }
  EXPECT_THAT(run({"train", "owls.txt", "-o", "a.xml", "--depth", "010"}).err, HasSubstr("the depth is 10,"));
}

TEST_F(Command, VersionNamesTheInstructionSet) {
  EXPECT_THAT(run({"--version"}).out, HasSubstr(std::string(simd_name(active_simd()))));
  EXPECT_THAT(test::run_command({"env", "HAARRIER_SIMD=scalar", HAARRIER_COMMAND, "--version"}).out,
              HasSubstr("(scalar)"));
  EXPECT_EQ(test::run_command({"env", "HAARRIER_SIMD=mmx", HAARRIER_COMMAND, "--version"}).status, 2);
}

}  // namespace
}  // namespace haarrier
