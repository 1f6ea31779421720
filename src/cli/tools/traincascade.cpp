#include <fmt/format.h>

#include <cmath>

#include "base/stopwatch.h"
#include "cli/tools/training_job.h"
#include "haarrier/cascade_file.h"
#include "io/cascade/checkpoint.h"
#include "io/cascade/formats.h"
#include "io/folders.h"
#include "model/rewrite.h"
#include "train/classic/vec_samples.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr Named<FeatureKind> kKinds[] = {
    {"HAAR", FeatureKind::haar}, {"LBP", FeatureKind::lbp}, {"HOG", FeatureKind::hog}};
constexpr Named<int> kStageTypes[] = {{"BOOST", 0}};

struct Settings : TrainingSettings {
  int value_buffer = 1024;
  int index_buffer = 1024;
  int stage_type = 0;
  CascadeFormat format = CascadeFormat::current;

  fs::path cascade_file() const { return fs::path(data) / "cascade.xml"; }
};

void add_flags(Flags& flags, Settings& settings) {
  settings.names = {"numPos", "numNeg", "numStages", "minHitRate", "maxFalseAlarmRate", "weightTrimRate"};
  classic::Options& options = settings.options;
  options.goal.most_trees = 100;
  options.boost.balanced = false;
  settings.add_flags(flags);
  flags.choice("featureType", options.features.kind, kKinds, "The kind of features");
  flags.choice("stageType", settings.stage_type, kStageTypes, "The kind of stages");
  flags.integer("maxDepth", options.boost.depth, 1, 100, "The most levels in a tree");
  flags.integer("maxWeakCount", options.goal.most_trees, 1, INT_MAX, "The most trees in a stage");
  flags.real("acceptanceRatioBreakValue", options.break_rate, -INT_MAX, 1,
             "Stop once no more than this share of windows pass");
  flags.integer("precalcValBufSize", settings.value_buffer, 0, INT_MAX,
                "With the next, the most memory in MB");
  flags.integer("precalcIdxBufSize", settings.index_buffer, 0, INT_MAX, "See above");
  flags.toggle(
      "baseFormatSave", [&] { settings.format = CascadeFormat::old; }, "Write cascade.xml in the old format");
}

CheckpointParams params_of(const classic::Options& options) {
  const FeatureChoice& features = options.features;
  return {.kind = features.kind,
          .window = features.window,
          .mode = features.mode,
          .three_bar_weight = features.kind == FeatureKind::haar ? std::optional(3) : std::nullopt,
          .boost_type = std::string(name_of(options.boost.type, kBoostings)),
          .min_hit_rate = options.goal.min_hit_rate,
          .max_false_alarm = options.goal.max_false_alarm,
          .weight_trim_rate = options.boost.trim_rate,
          .max_depth = options.boost.depth,
          .max_weak_count = options.goal.most_trees};
}

// The settings that params.xml holds, in the order of the original's listing.
struct StoredSetting {
  std::string_view flag;
  std::string_view label;
  std::string value;
};

std::vector<StoredSetting> stored_settings(const CheckpointParams& params) {
  const auto number = [](double value) { return fmt::format("{:g}", value); };
  std::vector<StoredSetting> list = {
      {"featureType", "featureType", std::string(name_of(params.kind, kKinds))},
      {"w", "sampleWidth", number(params.window.width)},
      {"h", "sampleHeight", number(params.window.height)},
      {"bt", "boostType", params.boost_type},
      {"minHitRate", "minHitRate", number(params.min_hit_rate)},
      {"maxFalseAlarmRate", "maxFalseAlarmRate", number(params.max_false_alarm)},
      {"weightTrimRate", "weightTrimRate", number(params.weight_trim_rate)},
      {"maxDepth", "maxDepth", number(params.max_depth)},
      {"maxWeakCount", "maxWeakCount", number(params.max_weak_count)}};
  if (params.kind == FeatureKind::haar)
    list.push_back({"mode", "mode", std::string(name_of(params.mode, kModes))});
  return list;
}

// The checkpoint's settings replace the flags.
void adopt(const CheckpointParams& params, const Flags& flags, Settings& settings) {
  const std::string rule(81, '-');
  print_result(rule +
               "\nTraining parameters are pre-loaded from the parameter file in data folder!\n"
               "Please empty this folder if you want to use a NEW set of training parameters.\n" +
               rule + '\n');
  classic::Options& options = settings.options;
  const fs::path file = fs::path(settings.data) / "params.xml";
  const std::vector<StoredSetting> asked = stored_settings(params_of(options));
  const std::vector<StoredSetting> stored = stored_settings(params);
  for (size_t i = 0; i < std::min(asked.size(), stored.size()); ++i) {
    if (!flags.given(asked[i].flag) || asked[i].value == stored[i].value) continue;
    print_note(fmt::format("-{} {} is ignored: {} has {}", asked[i].flag, asked[i].value, file.native(),
                           stored[i].value));
  }
  const auto* type = std::find_if(std::begin(kBoostings), std::end(kBoostings),
                                  [&](const auto& one) { return one.name == params.boost_type; });
  const auto is_share = [](double value) { return value >= 0 && value <= 1; };
  if (type == std::end(kBoostings) || !is_share(params.min_hit_rate) || !is_share(params.max_false_alarm) ||
      params.max_depth < 1 || params.max_weak_count < 1)
    throw Error(file, "its stageParams are out of range", "correct them, or train into an empty folder");
  if (options.features.window != params.window) settings.stored = params.window;
  options.features = {params.kind, params.window, params.mode};
  options.boost.type = type->value;
  options.boost.trim_rate = params.weight_trim_rate;
  options.boost.depth = params.max_depth;
  options.goal = {params.min_hit_rate, params.max_false_alarm, params.max_weak_count};
}

void print_settings(const Settings& settings, const FeaturePool& pool) {
  const classic::Options& options = settings.options;
  std::string text = fmt::format(
      "PARAMETERS:\ncascadeDirName: {}\nvecFileName: {}\nbgFileName: {}\nnumPos: {}\nnumNeg: {}\nnumStages: "
      "{}\n"
      "precalcValBufSize[Mb] : {}\nprecalcIdxBufSize[Mb] : {}\nacceptanceRatioBreakValue : {:g}\nstageType: "
      "BOOST\n",
      settings.data, settings.vec, settings.bg, settings.positives, settings.negatives, options.stages,
      settings.value_buffer, settings.index_buffer, options.break_rate);
  for (const StoredSetting& setting : stored_settings(params_of(options)))
    text += fmt::format("{}: {}\n", setting.label, setting.value);
  constexpr int kValuesPerHogBlock = 36;
  print_result(
      text + fmt::format("Number of unique features given windowSize [{},{}] : {}\n",
                         options.features.window.width, options.features.window.height,
                         pool.size() / (options.features.kind == FeatureKind::hog ? kValuesPerHogBlock : 1)));
}

Cascade load_stages(const CheckpointParams& params, const Patches& positives, Settings& settings) {
  Cascade cascade = unfold_chains(read_checkpoint(settings.data));
  classic::Options& options = settings.options;
  if (!params.three_bar_weight) classic::choose_three_bar_weight(cascade, positives, options.boost.threads);
  // A checkpoint cannot mix the two weights, and 2 is not worth training with.
  options.goal.three_bars =
      params.three_bar_weight != 2 &&
      std::none_of(cascade.features.begin(), cascade.features.end(), [](const Feature& feature) {
        return is_upright_three_bar(feature) && feature.parts[1].weight == 2;
      });
  cascade.stages.resize(std::min<size_t>(cascade.stages.size(), options.stages));
  drop_unused_features(cascade);
  print_result(cascade.stages.size() == 1
                   ? "\nStage 0 is loaded\n"
                   : fmt::format("\nStages 0-{} are loaded\n", cascade.stages.size() - 1));
  return cascade;
}

// With each feature once, in the order of first use, so that it makes no difference which stages were loaded.
void save(Cascade cascade, const Settings& settings) {
  std::vector<Feature> used;
  for_each_node(cascade.stages, [&](Node& node) {
    const Feature& feature = cascade.features[node.feature];
    node.feature = static_cast<int>(std::ranges::find(used, feature) - used.begin());
    if (node.feature == std::ssize(used)) used.push_back(feature);
  });
  cascade.features = std::move(used);
  save_cascade(cascade, settings.cascade_file(), settings.format);
}

class Console : public TrainingConsole {
 public:
  Console(const Settings& settings, const FeaturePool& pool, const RunRecord& record)
      : TrainingConsole(settings), settings_(settings), pool_(pool), record_(record) {}

  void begin_stage(int parent) override {
    print_result(fmt::format("\n===== TRAINING {}-stage =====\n<BEGIN\n", parent + 1));
  }

  void gathered(const classic::Gathered& samples) override {
    print_result(fmt::format("POS count : consumed   {} : {}\nNEG count : acceptanceRatio    {} : {:g}\n",
                             samples.positives, samples.consumed, samples.negatives, samples.acceptance));
    note_shortages(samples);
  }

  void fitted(const classic::FittedStage& stage, size_t /*clusters*/) override {
    constexpr std::string_view kRule = "+----+---------+---------+\n";
    std::string text = fmt::format("Precalculation time: 0\n{0}|  N |    HR   |    FA   |\n{0}", kRule);
    for (size_t i = 0; i < stage.rounds.size(); ++i)
      text += fmt::format("|{:4}|{:9g}|{:9g}|\n{}", i + 1, stage.rounds[i].hit_rate,
                          stage.rounds[i].false_alarm_rate, kRule);
    print_result(text + "END>\n");
    note_unmet_goal(stage);
  }

  void grew(const Cascade& cascade, size_t first) override {
    record_.write(first == 0);
    write_new_checkpoint_stage(settings_.data, cascade, pool_);
    if (first == 0) write_checkpoint_params(settings_.data, params_of(settings_.options));
    save(cascade, settings_);
    const auto seconds = static_cast<int>(clock_.seconds());
    print_result(fmt::format("Training until now has taken {} days {} hours {} minutes {} seconds.\n",
                             seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60));
  }

 private:
  const Settings& settings_;
  const FeaturePool& pool_;
  const RunRecord& record_;
  Stopwatch clock_;
};

}  // namespace

void run_traincascade(const Words& words) {
  Settings settings;
  Flags flags("opencv_traincascade -data FOLDER -vec FILE -bg LIST [FLAG]...\nTrains FOLDER/cascade.xml.",
              "opencv_traincascade -data out -vec pos.vec -bg bg.txt -numPos 900 -numNeg 2000 -w 30 -h 30");
  add_flags(flags, settings);
  if (!flags.parse(words)) return;
  flags.require({"data", "vec", "bg"});
  if (flags.given("precalcValBufSize") || flags.given("precalcIdxBufSize"))
    settings.megabytes = 1.0 * settings.value_buffer + settings.index_buffer;

  settings.choose_window();
  std::optional<CheckpointParams> params;
  if (is_checkpoint(settings.data))
    adopt(params.emplace(read_checkpoint_params(settings.data)), flags, settings);
  if (!params && is_stage_directory(settings.data))
    throw Error(settings.data, "holds a run of haartraining", "choose another folder");
  classic::Options& options = settings.options;
  const FeatureChoice& features = options.features;
  if (settings.format == CascadeFormat::old && features.kind != FeatureKind::haar)
    throw WrongCall("-baseFormatSave writes a format that holds only HAAR features",
                    "leave it out, or train HAAR features");
  if (options.boost.type == Boosting::discrete) options.boost.impurity = Impurity::misclassified;
  options.leaf_rate = std::pow(options.goal.max_false_alarm, options.stages) / options.boost.depth;

  const FeaturePool pool(features.kind, features.window, features.mode);
  print_settings(settings, pool);
  const fs::path output = settings.cascade_file();
  const TrainingInputs inputs(settings, {&output, 1});
  create_folders(settings.data);
  check_cascade_destination(output);

  Cascade cascade{features.kind, features.window};
  if (has_checkpoint_stages(settings.data)) {
    cascade = load_stages(*params, inputs.positives, settings);
    inputs.record.note_differences();
    save(cascade, settings);
  }
  Console console(settings, pool, inputs.record);
  classic::train(cascade, inputs.positives, *inputs.negatives, options, console);
  require_a_stage(cascade);
}

}  // namespace haarrier::cli
