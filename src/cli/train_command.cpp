#include <fmt/core.h>

#include "base/check_all.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "cli/input_guard.h"
#include "haarrier/cascade_file.h"
#include "io/file.h"
#include "io/image/alpha.h"
#include "io/image/folder.h"
#include "report/summaries.h"

namespace haarrier::cli {
namespace {

struct TrainArguments {
  std::filesystem::path data;
  std::filesystem::path output;
  std::vector<std::filesystem::path> backgrounds;
  TrainOptions options;
};

// The annotated images, then the backgrounds. Every list's problems are reported together.
Dataset read_all(const TrainArguments& arguments, bool is_picture) {
  Dataset all;
  parallel_check_all(arguments.backgrounds.size() + 1, 1, [&](size_t i) {
    if (i == 0 && is_picture) return;
    const Dataset part =
        i == 0 ? read_dataset(arguments.data) : read_backgrounds(arguments.backgrounds[i - 1]);
    print_notes(part.notes);
    all.images.insert(all.images.end(), part.images.begin(), part.images.end());
  });
  return all;
}

// A folder of backgrounds often holds the annotated images too. Their objects must not become negatives.
void drop_annotated_backgrounds(const std::filesystem::path& data, Dataset& dataset) {
  InputGuard annotated;
  annotated.add(data);
  for (const AnnotatedImage& image : dataset.images) {
    if (!image.boxes.empty()) annotated.add(image.path);
  }
  const size_t dropped = std::erase_if(dataset.images, [&](const AnnotatedImage& image) {
    return image.boxes.empty() && annotated.contains(image.path);
  });
  if (dropped > 0)
    print_notes(
        {{fmt::format("{} of the backgrounds show the object, as they are training images too: they are not "
                      "used as backgrounds",
                      dropped)}});
}

int run_train(const TrainArguments& arguments) {
  check_cascade_destination(arguments.output);
  const bool is_picture = has_image_extension(arguments.data.native()) || is_image_file(arguments.data);
  const GrayAndAlpha picture = is_picture ? read_gray_and_alpha(arguments.data) : GrayAndAlpha();
  Dataset dataset = read_all(arguments, is_picture);
  drop_annotated_backgrounds(arguments.data, dataset);

  InputGuard inputs;
  inputs.add(arguments.data);
  for (const auto& path : arguments.backgrounds) inputs.add(path);
  for (const AnnotatedImage& image : dataset.images) inputs.add(image.path);
  inputs.check(arguments.output);

  const std::vector<Scene> scenes = load_scenes(dataset, SceneSize::for_training, arguments.options.threads);
  const Trained trained = naming_file(arguments.data.string(), [&] {
    return with_progress(arguments.options, [&](const TrainOptions& options) {
      return is_picture
                 ? train_on_picture(picture.gray, picture.alpha ? GrayView(*picture.alpha) : GrayView(),
                                    scenes, options)
                 : train(scenes, options);
    });
  });
  save_cascade(trained.cascade, arguments.output);
  print_result(describe(trained) + fmt::format("Wrote {}\n", arguments.output.string()));
  return 0;
}

}  // namespace

void declare_train(Command& command) {
  auto& arguments = command.keep<TrainArguments>();
  TrainOptions& options = arguments.options;
  command
      .add("DATA", arguments.data,
           "An info file: \"image count x y width height ...\" on each line; or one picture of a flat "
           "object, such as a logo")
      .required();
  command.add("-o,--output", arguments.output, "The model to write: .xml, .yml or .json, also with .gz")
      .required();
  command.add("--background", arguments.backgrounds,
              "A list or folder of images without the object; may be repeated");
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
