#include <fmt/core.h>

#include "base/check_all.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/input_guard.h"
#include "io/file.h"
#include "report/summaries.h"

namespace haarrier::cli {
namespace {

// The annotated images, then the backgrounds. Every list's problems are reported together.
Dataset read_all(const TrainArguments& arguments) {
  Dataset all;
  parallel_check_all(arguments.backgrounds.size() + 1, 1, [&](size_t i) {
    const Dataset part =
        i == 0 ? read_dataset(arguments.data) : read_backgrounds(arguments.backgrounds[i - 1]);
    print_notes(part.notes);
    all.images.insert(all.images.end(), part.images.begin(), part.images.end());
  });
  return all;
}

// A folder of backgrounds often holds the annotated images too. Their objects must not become negatives.
void drop_annotated_backgrounds(Dataset& dataset) {
  InputGuard annotated;
  for (const AnnotatedImage& image : dataset.images) {
    if (!image.boxes.empty()) annotated.add(image.path);
  }
  const size_t dropped = std::erase_if(dataset.images, [&](const AnnotatedImage& image) {
    return image.boxes.empty() && annotated.contains(image.path);
  });
  if (dropped > 0)
    print_notes(
        {{fmt::format("{} of the backgrounds are annotated images, and are used as those", dropped)}});
}

}  // namespace

int run_train(const TrainArguments& arguments) {
  check_cascade_destination(arguments.output);
  Dataset dataset = read_all(arguments);
  drop_annotated_backgrounds(dataset);

  InputGuard inputs;
  inputs.add(arguments.data);
  for (const auto& path : arguments.backgrounds) inputs.add(path);
  for (const AnnotatedImage& image : dataset.images) inputs.add(image.path);
  inputs.check(arguments.output);

  const std::vector<Scene> scenes = load_scenes(dataset, arguments.options.threads);
  const Trained trained =
      naming_file(arguments.data.string(), [&] { return train_with_progress(scenes, arguments.options); });
  save_cascade(trained.cascade, arguments.output);
  print_result(describe(trained) + fmt::format("Wrote {}\n", arguments.output.string()));
  return 0;
}

}  // namespace haarrier::cli
