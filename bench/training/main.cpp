// Runs the same opencv_traincascade commands through OpenCV 3.4 and through haarrier.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "haarrier/cascade_file.h"
#include "held_out.h"
#include "io/file.h"
#include "oracle/opencv.h"
#include "support/command.h"
#include "timing.h"

namespace haarrier::bench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kTrainingObjects = 550;
constexpr size_t kTrainingBackgrounds = 100;
constexpr size_t kHeldOutBackgrounds = 300;

struct Job {
  std::string name;
  int side;
  int stages;
  std::string flags;
};

const Job kJobs[] = {{"haar", 20, 6, ""},
                     {"lbp", 24, 8, "-featureType LBP"},
                     {"hog", 32, 8, "-featureType HOG"},
                     {"dab", 20, 6, "-bt DAB"},
                     {"rab", 20, 6, "-bt RAB"},
                     {"lb", 20, 6, "-bt LB"},
                     {"depth2", 20, 6, "-maxDepth 2"},
                     {"depth3", 20, 6, "-maxDepth 3"},
                     {"core", 20, 6, "-mode CORE"},
                     {"all", 20, 6, "-mode ALL"}};

double timed(const fs::path& program, const std::string& flags, const fs::path& folder) {
  std::vector<std::string> words = CLI::detail::split_up(flags);
  words.insert(words.begin(), program);
  const double before = now(Clock::with_children);
  const test::CommandResult result = test::run_command(words, folder);
  if (result.status != 0) throw Error(program, result.out + result.err, "");
  return now(Clock::with_children) - before;
}

struct Bench {
  fs::path data;
  fs::path opencv;
  fs::path work;
  int seeds = 5;
  std::vector<Scene> objects;
  std::vector<Scene> backgrounds;

  // Lists the first images for training, and loads the others to judge by.
  void split_data() {
    Dataset annotated = read_dataset(data / "train.txt");
    Dataset plain = read_backgrounds(data / "bg.txt");
    if (annotated.images.size() <= kTrainingObjects ||
        plain.images.size() < kTrainingBackgrounds + kHeldOutBackgrounds)
      throw Error(data, "has too few images", "use the Oxford-IIIT Pet cats, with 400 or more backgrounds");
    std::string list;
    for (size_t i = 0; i < kTrainingBackgrounds; ++i) list += plain.images[i].path.native() + '\n';
    write_file(work / "bg.txt", list);
    annotated.images.erase(annotated.images.begin(), annotated.images.begin() + kTrainingObjects);
    plain.images.erase(plain.images.begin(), plain.images.end() - kHeldOutBackgrounds);
    objects = load_scenes(annotated);
    backgrounds = load_scenes(plain);
  }

  double train(const fs::path& program, const std::string& prefix, const Job& job,
               const std::string& out) const {
    fs::remove_all(work / out);
    fs::create_directory(work / out);
    return timed(program,
                 fmt::format("{} -data {} -vec {}.vec -bg bg.txt -numPos 500 -numNeg 1000 -numStages {} -w "
                             "{} -h {} -numThreads 1 {}",
                             prefix, out, job.side, job.stages, job.side, job.side, job.flags),
                 work);
  }

  double opencv_seconds(const Job& job) const {
    const fs::path record = work / ("opencv-" + job.name) / "cpu_seconds";
    if (!fs::exists(record)) {
      timed(opencv / "opencv_createsamples",
            fmt::format("-info train.txt -vec \"{}/{}.vec\" -num {} -w {} -h {}", work.native(), job.side,
                        kTrainingObjects, job.side, job.side),
            data);
      write_file(record,
                 std::to_string(train(opencv / "opencv_traincascade", "", job, "opencv-" + job.name)));
    }
    return std::stod(read_file(record));
  }

  void compare(const Job& job) const {
    const double their_seconds = opencv_seconds(job);
    const Accuracy theirs =
        judge_held_out(load_cascade(work / ("opencv-" + job.name) / "cascade.xml"), objects, backgrounds);
    double seconds = 0;
    Accuracy ours;
    for (int seed = 1; seed <= seeds; ++seed) {
      seconds += train(HAARRIER_COMMAND, fmt::format("traincascade --seed {}", seed), job, "ours") / seeds;
      const fs::path model = work / "ours/cascade.xml";
      const Cascade cascade = load_cascade(model);
      if (cascade.kind != FeatureKind::hog && cv::CascadeClassifier(model).empty())
        throw Error(model, "OpenCV does not load it", "");
      const Accuracy one = judge_held_out(cascade, objects, backgrounds);
      ours = {ours.hit_rate + one.hit_rate / seeds, ours.false_alarm_rate + one.false_alarm_rate / seeds,
              ours.roc_area + one.roc_area / seeds};
    }
    fmt::print("| {} | {:.1f} | {:.3f} | {:.0f} | {:.3f}, {:.3f} | {:.3f}, {:.3f} | {:.4f}, {:.4f} |\n",
               job.name, their_seconds, seconds, their_seconds / seconds, theirs.roc_area, ours.roc_area,
               theirs.hit_rate, ours.hit_rate, theirs.false_alarm_rate, ours.false_alarm_rate);
    std::fflush(stdout);
  }
};

int run(int argc, char** argv) {
  Bench bench;
  std::vector<std::string> only;
  CLI::App app("Compares traincascade with OpenCV's, in CPU time and on held-out samples.");
  app.add_option("data", bench.data, "A folder with train.txt and bg.txt")->required();
  app.add_option("opencv", bench.opencv, "The folder of OpenCV 3.4's programs")->required();
  app.add_option("work", bench.work, "A folder for results. OpenCV's are used again")->required();
  app.add_option("--only", only, "The jobs to run");
  app.add_option("--seeds", bench.seeds, "How many of our runs to average");
  CLI11_PARSE(app, argc, argv);
  for (fs::path* path : {&bench.data, &bench.opencv, &bench.work}) *path = fs::absolute(*path);
  fs::create_directories(bench.work);
  bench.split_data();
  fmt::print(
      "| job | OpenCV, s | ours, s | ratio | ROC area: OpenCV, ours | hit rate | false alarm rate |\n| --- | "
      "--- | --- | --- | --- | --- | --- |\n");
  for (const Job& job : kJobs) {
    if (only.empty() || std::find(only.begin(), only.end(), job.name) != only.end()) bench.compare(job);
  }
  return 0;
}

}  // namespace
}  // namespace haarrier::bench

int main(int argc, char** argv) {
  try {
    return haarrier::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
