#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "cli/signals.h"
#include "haarrier/cascade_file.h"
#include "haarrier/report.h"
#include "io/file.h"
#include "io/text.h"
#include "report/outputs.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kInterrupted = 128 + SIGINT;

struct TrainArguments {
  TrainingFiles files;
  fs::path output;
  TrainOptions options;
  ReportFile report;
};

// "512M", "1.5 GB" or "2GiB". A bare number is in megabytes, as in OpenCV's tools.
uint64_t read_memory(const std::string& text) {
  constexpr std::string_view kUnits = "kmgt";
  double number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  std::string unit = lower_case(trim(end));
  if (unit.empty()) unit += 'm';
  const size_t power = kUnits.find(unit[0]);
  const bool is_known = power != std::string_view::npos &&
                        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const double bytes = is_known ? number * std::pow(1024.0, static_cast<double>(power + 1)) : 0;
  if (!(bytes >= 1)) refuse_call(fmt::format("--memory: {} is not an amount such as 500M or 4G", text));
  return static_cast<uint64_t>(std::min(bytes, 1e18));
}

// NAME.interrupted.xml for NAME.xml, and likewise with .gz.
fs::path interrupted_name(const fs::path& output) {
  fs::path stem = output.stem();
  if (lower_case(output.extension().native()) == ".gz") stem = stem.stem();
  return output.parent_path() / output.filename().string().insert(stem.native().size(), ".interrupted");
}

int run_train(TrainArguments& arguments) {
  const fs::path& output = arguments.output;
  check_cascade_destination(output);
  arguments.report.check();
  // A model made in haste never takes the place of an earlier one.
  const fs::path hasty_output = is_file(output) ? interrupted_name(output) : output;
  const auto place_of = [&](const Trained& trained) {
    return trained.summary.stopped_early ? hasty_output : output;
  };
  TrainOptions& options = arguments.options;
  options.checkpoint = output.native() + ".checkpoint";
  std::vector<fs::path>& outputs = arguments.files.outputs;
  outputs = {output, options.checkpoint, arguments.report.path()};
  if (hasty_output != output) outputs.push_back(hasty_output);
  check_outputs_differ(outputs);
  options.on_trained = [&](const Trained& trained) { save_cascade(trained.cascade, place_of(trained)); };
  const DeferredSignals interrupt({SIGINT}, DeferredSignals::Second::ends_the_program);
  options.should_stop = [] { return DeferredSignals::caught() != 0; };

  Trained trained;
  try {
    trained =
        with_progress(options, [&](const TrainOptions& shown) { return train(arguments.files, shown); });
  } catch (const Error& error) {
    if (!options.should_stop()) throw;
    print_error(error);
    return kInterrupted;
  }
  print_result(describe(trained) + fmt::format("Wrote {}\n", place_of(trained).native()));
  if (!trained.summary.stopped_early) {
    if (arguments.report.is_wanted())
      arguments.report.write(training_report(trained, trained.data, {output.filename(), options.threads}));
    return 0;
  }
  if (hasty_output != output) print_note(fmt::format("the earlier {} is left as it was", output.native()));
  if (is_file(options.checkpoint)) print_note("to go on from here, run the same command again");
  return kInterrupted;
}

}  // namespace

void declare_train(Command& command) {
  auto& arguments = command.keep<TrainArguments>();
  TrainOptions& options = arguments.options;
  command
      .add("DATA", arguments.files.data,
           "Annotated images in any format, a .vec or a folder of crops; or one picture of a flat object, "
           "such as a logo")
      .required();
  command.add("-o,--output", arguments.output, "The model to write: .xml, .yml or .json, also with .gz")
      .required();
  command.add("--background", arguments.files.backgrounds,
              "A list or folder of images without the object; may be repeated");
  command.add("--label", arguments.files.label, "The kind of object to learn, if the data has several");
  add_size(command, "--window", options.window,
           "The detail in which it sees an object of any size (default: about 30x30)");
  command.add_choice<FeatureSet>(
      "--features", options.features,
      {{"haar", FeatureSet::haar}, {"tilted", FeatureSet::tilted}, {"lbp", FeatureSet::lbp}},
      "The kind of feature (default: haar)");
  command.add_choice<Effort>("--effort", options.effort,
                             {{"fast", Effort::fast}, {"normal", Effort::normal}, {"best", Effort::best}},
                             "Up to about 10 seconds, a minute (default) or 10 minutes on two cores");
  command.add_choice<bool>("--mirror", options.mirror, {{"yes", true}, {"no", false}},
                           "Whether a mirrored object is one too (default: from the data)");
  command.add("--depth", options.depth, "The depth of the trees; 1 is stumps");
  command.add("--stages", options.most_stages, "The most stages (default: as many as help)");
  command
      .add("--augment", options.augmentation, "Scales how far copies of an object are moved, turned and lit")
      .show_default();
  command.add_choice<bool>("--refiner", options.refiner, {{"yes", true}, {"no", false}},
                           "Whether to add a second, closer look at each box (default: yes)");
  command.add("--min-score", options.min_score, "The model's threshold (default: the one with the best F1)");
  command.add_parsed(
      "--memory", "SIZE", [&](const std::string& text) { options.memory = read_memory(text); },
      "The most to use, such as 500M or 4G (default: half of the machine's or container's)");
  arguments.report.declare(command, "the stages, the doubtful boxes and what to do next");
  add_seed(command, options.seed);
  add_threads(command, options.threads);
  command.check = [&] { options.validate(); };
  command.run = [&] { return run_train(arguments); };
}

}  // namespace haarrier::cli
