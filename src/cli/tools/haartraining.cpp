#include <fmt/format.h>

#include <cmath>

#include "base/stopwatch.h"
#include "cli/tools/training_job.h"
#include "haarrier/cascade_file.h"
#include "io/cascade/formats.h"
#include "io/cascade/stage_directory.h"
#include "io/folders.h"
#include "model/rewrite.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr Named<Impurity> kErrors[] = {
    {"misclass", Impurity::misclassified}, {"gini", Impurity::squared_error}, {"entropy", Impurity::entropy}};

// A photo has some 300,000 windows, so the default leaf rate leaves 20 false ones in each. This leaves few.
constexpr double kUsefulRate = 1e-7;

struct Settings : TrainingSettings {
  int memory = 200;
  int least_branch = 500;
  Impurity error = Impurity::misclassified;
};

void add_flags(Flags& flags, Settings& settings) {
  settings.names = {"npos", "nneg", "nstages", "minhitrate", "maxfalsealarm", "weighttrimming"};
  settings.negatives = 2000;
  classic::Options& options = settings.options;
  options.stages = 14;
  options.boost.most_splits = 1;
  options.goal.symmetric = true;
  settings.add_flags(flags);
  flags.toggle(
      "bg-vecfile", [&] { settings.bg_is_vec = true; }, "-bg names a .vec of negatives");
  flags.integer("mem", settings.memory, 1, INT_MAX, "The most memory in MB; a cap only if given");
  flags.integer("nsplits", options.boost.most_splits, 1, 1000, "The most splits in a tree");
  flags.toggle(
      "sym", [&] { options.goal.symmetric = true; },
      "Trees take turns between the left and right half (default)");
  flags.toggle(
      "nonsym", [&] { options.goal.symmetric = false; }, "Any tree may use the whole window");
  flags.toggle(
      "eqw", [&] { options.boost.balanced = false; },
      "Every sample starts with the same weight, not each class");
  flags.choice("err", settings.error, kErrors, "What the splits of DAB and RAB minimise");
  flags.integer("maxtreesplits", options.extra_branches, -INT_MAX, INT_MAX,
                "Extra branches of stages; below 0, no limit");
  flags.integer("minpos", settings.least_branch, 0, INT_MAX, "The fewest positives in a branch");
}

void print_settings(const Settings& settings) {
  const classic::Options& options = settings.options;
  const FeatureChoice& features = options.features;
  const auto truth = [](bool value) { return value ? "TRUE" : "FALSE"; };
  print_result(fmt::format(
      "Data dir name: {}\nVec file name: {}\nBG  file name: {}, is a vecfile: {}\nNum pos: {}\nNum neg: "
      "{}\nNum stages: {}\nNum splits: {}\n"
      "Mem: {} MB\nSymmetric: {}\nMin hit rate: {:f}\nMax false alarm rate: {:f}\nWeight trimming: "
      "{:f}\nEqual weights: {}\nMode: {}\n"
      "Width: {}\nHeight: {}\nApplied boosting algorithm: {}\nError (valid only for Discrete and Real "
      "AdaBoost): {}\n"
      "Max number of splits in tree cascade: {}\nMin number of positive samples per cluster: {}\n"
      "Required leaf false alarm rate: {:g}\nNumber of features used : {}\n",
      settings.data, settings.vec, settings.bg, settings.bg_is_vec ? "yes" : "no", settings.positives,
      settings.negatives, options.stages, options.boost.most_splits, settings.memory,
      truth(options.goal.symmetric), options.goal.min_hit_rate, options.goal.max_false_alarm,
      options.boost.trim_rate, truth(!options.boost.balanced), name_of(features.mode, kModes),
      features.window.width, features.window.height, name_of(options.boost.type, kBoostings),
      name_of(settings.error, kErrors), options.extra_branches, settings.least_branch, options.leaf_rate,
      FeaturePool(features.kind, features.window, features.mode).size()));
}

void print_counts(const classic::Gathered& samples) {
  print_result(fmt::format("POS: {} {} {:f}\nNEG: {} {:g}\n", samples.positives, samples.consumed,
                           1.0 * samples.positives / samples.consumed, samples.negatives,
                           samples.acceptance));
}

// DATA.xml, beside the folder.
fs::path cascade_beside(const fs::path& folder) {
  const fs::path whole = fs::absolute(folder).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).native() + ".xml";
}

Cascade load_stages(const Settings& settings, const fs::path& twin) {
  const Size window = settings.options.features.window;
  if (const Size before = fs::is_regular_file(twin) ? load_cascade(twin).window : window; before != window) {
    throw Error(settings.data,
                fmt::format("holds stages of {}x{}, as {} shows", before.width, before.height,
                            twin.filename().native()),
                "give that size as -w and -h, or train into an empty folder");
  }
  Cascade cascade = unfold_chains(read_stage_directory(settings.data, window));
  for (size_t i = 0; i < cascade.stages.size(); ++i) print_result(fmt::format("Stage {} loaded\n", i));
  return cascade;
}

class Console : public TrainingConsole {
 public:
  Console(const Settings& settings, fs::path output, const RunRecord& record)
      : TrainingConsole(settings), output_(std::move(output)), record_(record) {}

  void begin_stage(int parent) override {
    print_result(fmt::format("\nParent node: {}\n\n*** 1 cluster ***\n",
                             parent < 0 ? "NULL" : std::to_string(parent)));
    lap();
  }

  void gathered(const classic::Gathered& samples) override {
    print_counts(samples);
    print_result(fmt::format("BACKGROUND PROCESSING TIME: {:.2f}\n", lap()));
    note_shortages(samples);
  }

  void fitted(const classic::FittedStage& stage, size_t clusters) override {
    constexpr std::string_view kRule = "+----+----+-+---------+---------+---------+---------+\n";
    std::string text = clusters > 1 ? fmt::format("\n*** {} clusters ***\n", clusters) : "";
    text += fmt::format(
        "Precalculation time: 0.00\n{0}|  N |%SMP|F|  ST.THR |    HR   |    FA   | EXP. ERR|\n{0}", kRule);
    int number = 0;
    for (const classic::Round& round : stage.rounds) {
      text += fmt::format("|{:4}|{:3}%|{}|{:9f}|{:9f}|{:9f}|{:9f}|\n{}", ++number,
                          static_cast<int>(100 * round.active_share), round.mirrored ? '+' : '-',
                          round.threshold, round.hit_rate, round.false_alarm_rate, round.error_rate, kRule);
    }
    print_result(text + fmt::format("Stage training time: {:.2f}\nNumber of used features: {}\n", lap(),
                                    stage.features.size()));
    note_unmet_goal(stage);
  }

  void grew(const Cascade& cascade, size_t first) override {
    record_.write(first == 0);
    write_new_stages(cascade, first, settings().data);
    save_cascade(cascade, output_, CascadeFormat::old);
  }

  void stopped(classic::Stop reason, int stages) override {
    if (reason == classic::Stop::stage_limit)
      print_result("\nRequired number of stages achieved. Branch training terminated.\n");
    TrainingConsole::stopped(reason, stages);
  }

 private:
  double lap() { return std::exchange(clock_, {}).seconds(); }

  fs::path output_;
  const RunRecord& record_;
  Stopwatch clock_;
};

}  // namespace

void run_haartraining(const Words& words) {
  Settings settings;
  Flags flags(
      "opencv_haartraining -data FOLDER -vec FILE -bg LIST [FLAG]...\nTrains a folder of stages, and "
      "FOLDER.xml beside it.",
      "opencv_haartraining -data logo -vec pos.vec -bg bg.txt -w 36 -h 36");
  add_flags(flags, settings);
  if (!flags.parse(words)) return;
  flags.require({"data", "vec", "bg"});
  if (is_checkpoint(settings.data))
    throw Error(settings.data, "holds a run of traincascade", "choose another folder");
  if (flags.given("mem")) settings.megabytes = settings.memory;
  settings.memory_is_strict = true;
  settings.choose_window();
  classic::Options& options = settings.options;
  options.boost.depth = options.boost.most_splits;
  if (options.boost.type == Boosting::discrete || options.boost.type == Boosting::real)
    options.boost.impurity = settings.error;
  options.least_branch = settings.least_branch;
  options.leaf_rate =
      std::pow(options.goal.max_false_alarm, options.stages) / (1.0 + std::max(options.extra_branches, 0));
  if (options.extra_branches == 0) options.aimed_rate = kUsefulRate;

  print_settings(settings);
  const fs::path output = cascade_beside(settings.data);
  const TrainingInputs inputs(settings, {&output, 1});
  create_folders(settings.data);
  check_cascade_destination(output);
  check_cascade_destination(fs::path(settings.data) / output.filename());

  Cascade cascade{.window = options.features.window};
  if (is_stage_directory(settings.data)) {
    cascade = load_stages(settings, output);
    inputs.record.note_differences();
    save_cascade(cascade, output, CascadeFormat::old);
  }
  Console console(settings, output, inputs.record);
  classic::train(cascade, inputs.positives, *inputs.negatives, options, console);
  require_a_stage(cascade);
  print_result("\nCascade performance\n");
  print_counts(classic::measure(cascade, inputs.positives, *inputs.negatives, options));
  if (cascade.branches())
    print_note("the stages branch: haarrier runs " + output.filename().native() +
               " as trained, but OpenCV 3 and later chain all of its stages");
}

}  // namespace haarrier::cli
