#include <fmt/format.h>

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "haarrier/cascade_file.h"
#include "haarrier/draw.h"
#include "haarrier/image_file.h"
#include "haarrier/simd.h"
#include "image/contact_sheet.h"
#include "io/file.h"
#include "io/folders.h"
#include "report/data_views.h"
#include "report/page.h"
#include "report/sections.h"
#include "samples/demo_scenes.h"

namespace haarrier::cli {
namespace {

struct DemoArguments {
  std::filesystem::path folder = "haarrier-demo";
  uint64_t seed = TrainOptions{}.seed;
  int threads = 0;
};

std::vector<Scene> draw_scenes(size_t count, Random random, int threads) {
  std::vector<Scene> scenes(count);
  parallel_for(count, threads,
               [&](size_t i) { scenes[i] = draw_owl_scene(random.fork(i), 1 + static_cast<int>(i % 3)); });
  return scenes;
}

// The first scenes side by side, with what the detector finds in them.
RgbImage draw_results(const Detector& detector, std::span<const Scene> scenes, int threads) {
  std::vector<RgbImage> pictures;
  for (const Scene& scene : scenes.first(6)) {
    RgbImage& picture = pictures.emplace_back(to_rgb(scene.image));
    for (const Detection& found : detector.detect(scene.image, {.threads = threads}))
      draw_box(picture, found.box);
  }
  return contact_sheet<3>(pictures, pictures[0].size(), /*columns=*/3, /*gap=*/6, /*paper=*/255);
}

int run_demo(const DemoArguments& arguments) {
  const std::filesystem::path model = arguments.folder / "owl.xml";
  const std::filesystem::path picture = arguments.folder / "result.png";
  const std::filesystem::path report = arguments.folder / "report.html";
  create_folders(arguments.folder);
  for (const auto& output : {model, picture, report}) check_writable(output);

  const Random random(arguments.seed);
  const std::vector<Scene> training = draw_scenes(300, random.fork(0), arguments.threads);
  print_result(fmt::format("Drew {} cluttered scenes with owls in them. Training...\n", training.size()));
  const Trained trained =
      with_progress({.effort = Effort::fast, .seed = arguments.seed, .threads = arguments.threads},
                    [&](const TrainOptions& options) { return train(training, options); });
  print_result(describe(trained));
  save_cascade(trained.cascade, model);

  const std::vector<Scene> unseen = draw_scenes(200, random.fork(1), arguments.threads);
  const Detector detector(load_cascade(model));
  const Stopwatch clock;
  const Evaluation evaluation = evaluate(detector, unseen, {.detect = {.threads = arguments.threads}});
  print_result(fmt::format("\nNew scenes: {}Detection took {:.2f} ms for each {}x{} scene, with {}.\n",
                           describe(evaluation), 1000 * clock.seconds() / evaluation.images,
                           unseen[0].image.width, unseen[0].image.height, simd_name(active_simd())));
  write_image(picture, draw_results(detector, unseen, arguments.threads));
  write_file(report,
             page("Demo", "An owl detector, trained just now",
                  evaluation_sections({{{"owl.xml", evaluation}}}, as_dataset(unseen), arguments.threads) +
                      training_sections(trained, as_dataset(training), arguments.threads)));
  print_result(fmt::format("\nWrote the model {} and the picture {}\nOpen the report in a browser: {}\n",
                           model.string(), picture.string(), report.string()));
  return 0;
}

}  // namespace

void declare_demo(Command& command) {
  auto& arguments = command.keep<DemoArguments>();
  command.add("-o,--output", arguments.folder,
              "The folder for the model, a picture and the report (default: haarrier-demo)");
  add_seed(command, arguments.seed);
  add_threads(command, arguments.threads);
  command.run = [&] { return run_demo(arguments); };
}

}  // namespace haarrier::cli
