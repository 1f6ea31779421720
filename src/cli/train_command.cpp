#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "haarrier/cascade_file.h"
#include "report/summaries.h"

namespace haarrier::cli {
namespace {

struct TrainArguments {
  TrainingFiles files;
  std::filesystem::path output;
  TrainOptions options;
};

int run_train(TrainArguments& arguments) {
  check_cascade_destination(arguments.output);
  arguments.files.outputs = {arguments.output};
  const Trained trained = with_progress(
      arguments.options, [&](const TrainOptions& options) { return train(arguments.files, options); });
  save_cascade(trained.cascade, arguments.output);
  print_result(describe(trained) + fmt::format("Wrote {}\n", arguments.output.string()));
  return 0;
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
  add_seed(command, options.seed);
  add_threads(command, options.threads);
  command.check = [&] { options.validate(); };
  command.run = [&] { return run_train(arguments); };
}

}  // namespace haarrier::cli
