#include <fmt/format.h>

#include "base/random.h"
#include "detect/prepared.h"
#include "haarrier/haarrier.h"
#include "io/vec.h"
#include "train/patch_tile.h"
#include "workbench.h"

namespace haarrier::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class WildFiles : public SharedDataTest, public Workbench {
 protected:
  // To `out`, with its stages. Returns them.
  Cascade copy_checkpoint(const std::string& name) const {
    fs::remove_all(folder / "out");
    fs::create_directory(folder / "out");
    for (const fs::directory_entry& file : fs::directory_iterator(wild / "checkpoints" / name)) {
      if (file.path().filename() != "cascade.xml") fs::copy(file, folder / "out");
    }
    return load_cascade(folder / "out");
  }

  const fs::path wild = shared_dir() / "data/wild";
  const std::string resume = "traincascade -data out -vec pos.vec -numPos 40 -numNeg 100 ";
};

// Windows that pass a cascade whose own samples are lost: a random walk that never loses a stage.
std::vector<GrayImage> windows_passing(const Cascade& cascade, size_t count, Random random) {
  const PreparedCascade prepared(cascade);
  const Size size = cascade.window;
  GrayImage window(size);
  for (uint8_t& pixel : window.pixels) pixel = random.below(256);
  std::vector<GrayImage> found;
  for (int step = 1, reached = 0; found.size() < count && step < 1'000'000; ++step) {
    GrayImage next = window;
    const Rect spot = intersect(Rect{random.between(-3, size.width), random.between(-3, size.height),
                                     random.between(1, 6), random.between(1, 6)},
                                {0, 0, size.width, size.height});
    const int change = random.between(-60, 60);
    for (int y = spot.y; y < spot.bottom(); ++y) {
      for (int x = spot.x; x < spot.right(); ++x)
        next.row(y)[x] = std::clamp(next.row(y)[x] + change, 0, 255);
    }
    const Verdict verdict =
        prepared.judge.judge(integrate_patch(prepared.layout, cascade.kind, prepared.has_tilted, next));
    const int passed = verdict.stage + (verdict.outcome == Verdict::accepted);
    if (passed >= reached) {
      reached = passed;
      window = std::move(next);
    }
    if (reached == std::ssize(cascade.stages) && step % 200 == 0) found.push_back(window);
  }
  return found;
}

TEST_F(WildFiles, EveryVecOpens) {
  for (const auto& [name, flags, count] : {std::tuple{"cars_merged_25x10", "-w 25 -h 10", 1500},
                                           {"gui_36x24", "-w 36 -h 24", 100},
                                           {"ore_short_24x24", "", 253},
                                           {"ears_short_24x48", "-w 24 -h 48", 2},
                                           {"short_32x32", "", 126}}) {
    fs::create_symlink(wild / "vec" / fmt::format("{}.vec", name), folder / name);
    EXPECT_THAT(succeed(fmt::format("createsamples -vec {} -num 2000 -show 1 {}", name, flags)),
                HasSubstr(fmt::format("shows {} samples", count)));
  }
}

TEST_F(WildFiles, EveryCheckpointGoesOnWithSamplesThatPassIt) {
  for (const char* name : {"lbp_unfinished", "haar_gate", "lbp_crlf", "hog_20x20"}) {
    SCOPED_TRACE(name);
    const Cascade begun = copy_checkpoint(name);
    write_vec(folder / "pos.vec", windows_passing(begun, 40, Random(1)));
    fs::create_directory(folder / name);
    int number = 0;
    for (const GrayImage& window : windows_passing(begun, 30, Random(2)))
      write_image(folder / name / fmt::format("{}.pgm", ++number), window);
    succeed(resume + fmt::format("-bg {} -numStages {}", name, begun.stages.size() + 10));
    EXPECT_GT(load_cascade(folder / "out/cascade.xml").stages.size(), begun.stages.size());
    EXPECT_EQ(load_cascade(folder / "out").stages.size(),
              load_cascade(folder / "out/cascade.xml").stages.size());
  }
}

TEST_F(WildFiles, OtherPositivesAreExplainedAndTheStagesSoFarAreSaved) {
  const Cascade begun = copy_checkpoint("lbp_unfinished");
  fs::create_symlink(wild / "vec/ore_short_24x24.vec", folder / "pos.vec");
  write_image(folder / "bg.pgm", GrayImage({99, 99}));
  EXPECT_THAT(succeed(resume + "-bg bg.pgm -numStages 30"),
              HasSubstr("Too few samples of pos.vec pass the 26 stage(s)"));
  EXPECT_EQ(load_cascade(folder / "out/cascade.xml").stages.size(), begun.stages.size());
}

class LogoTutorial : public SharedDataTest, public Workbench {};

TEST_F(LogoTutorial, DefaultFlagsFindTheLogoAndLittleElse) {
  fs::create_symlink(shared_dir() / "data/logo/opencv.png", folder / "logo.png");
  const Dataset dogs = read_backgrounds(shared_dir() / "data/cats/bg.txt");
  std::string training;
  std::string held_out;
  for (size_t i = 0; i < 440; ++i)
    (i < 400 ? training : held_out) += fs::absolute(dogs.images.at(i).path).native() + '\n';
  folder.write("bg.txt", training);
  folder.write("held_out.txt", held_out);
  const std::string logo =
      "createsamples -img logo.png -w 36 -h 36 -maxxangle 0.3 -maxyangle 0.3 -maxzangle 0.15 ";
  succeed(logo + "-bg bg.txt -vec pos.vec -num 500");
  succeed(logo + "-bg held_out.txt -info test/info.txt");
  succeed("haartraining -data logo -vec pos.vec -bg bg.txt -w 36 -h 36");
  const std::string table = succeed("performance -data logo.xml -info test/info.txt -sf 1.1 -ni");
  const std::string total = table.substr(table.find("Total|") + 6);
  EXPECT_GE(std::stoi(total), 32) << table;
  EXPECT_LE(std::stoi(total.substr(14)), 8) << table;
}

}  // namespace
}  // namespace haarrier::test
