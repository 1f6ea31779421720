#include <fmt/format.h>

#include "base/parallel.h"
#include "cli/tools/flags.h"
#include "haarrier/cascade_file.h"
#include "haarrier/image_file.h"
#include "image/contact_sheet.h"
#include "image/stretch.h"
#include "io/folders.h"
#include "io/input_guard.h"
#include "report/feature_picture.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kZoom = 10;
constexpr int kTilesInARow = 5;

}  // namespace

void run_visualisation(const Words& words) {
  std::string model;
  std::string image;
  std::string prefix = "visualisation/";
  int threads = 0;
  Flags flags(
      "opencv_visualisation --model=CASCADE --image=FILE [--data=FOLDER]\nDraws each stage's features over a "
      "picture of the object.",
      "opencv_visualisation --model=cascade.xml --image=object.png --data=pictures");
  flags.text("model", model, "A cascade");
  flags.alias("m");
  flags.text("image", image, "A picture of the object, as large as the window");
  flags.alias("i");
  flags.text("data", prefix, "A folder for the pictures, or the start of their names");
  flags.alias("d");
  flags.threads(threads);
  if (!flags.parse(words)) return;
  flags.require({"model", "image"});

  const Cascade cascade = load_cascade(model);
  const GrayImage object = read_gray(image);
  const Size tile{kZoom * cascade.window.width, kZoom * cascade.window.height};
  const GrayImage enlarged = stretch(object, tile);
  if (object.size() != cascade.window)
    print_note(fmt::format("{} is stretched to the window, {}x{}", image, cascade.window.width,
                           cascade.window.height));
  InputGuard guard;
  guard.add(model);
  guard.add(image);
  const auto save = [&](const fs::path& path, const GrayImage& picture) {
    guard.check(path);
    write_image(path, picture);
  };
  if (fs::is_directory(prefix) && !prefix.ends_with('/')) prefix += '/';
  const fs::path frames = prefix + "model_visualization";
  create_folders(frames);

  parallel_for(cascade.stages.size(), threads, [&](size_t stage) {
    std::vector<GrayImage> tiles;
    for (const Tree& tree : cascade.stages[stage].trees) {
      for (const Node& node : tree.nodes) {
        paint_feature(tiles.emplace_back(enlarged), kZoom, cascade.kind, cascade.features[node.feature]);
        save(frames / fmt::format("stage_{:03}_feature_{:04}.png", stage, tiles.size() - 1), tiles.back());
      }
    }
    if (!tiles.empty())
      save(fmt::format("{}stage_{}.png", prefix, stage), contact_sheet(tiles, tile, kTilesInARow, /*gap=*/0));
  });
  print_note(fmt::format("wrote {}stage_N.png, and a frame for each feature in {}", prefix, frames.native()));
}

}  // namespace haarrier::cli
