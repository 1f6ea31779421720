#include <fmt/format.h>

#include "base/check_all.h"
#include "base/stopwatch.h"
#include "cli/tools/flags.h"
#include "eval/centre_matching.h"
#include "haarrier/cascade_file.h"
#include "haarrier/dataset.h"
#include "haarrier/draw.h"
#include "io/cascade/formats.h"
#include "io/file.h"
#include "io/listed_image.h"
#include "report/outputs.h"
#include "train/classic/vec_samples.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

struct Settings {
  std::string data;
  std::string info;
  Size window{24, 24};
  CentreTolerance tolerance;
  DetectOptions detect{.scale_factor = 1.2, .grouping = Grouping::opencv, .min_neighbors = 1, .threads = 1};
  int stages = -1;
  int curve_rows = 40;
  bool saves_images = true;
  int threads = 0;
};

Cascade load_model(const Settings& settings, bool has_size) {
  // Without -w and -h, the XML that haartraining left beside a directory knows better than the default.
  const bool has_twin =
      is_stage_directory(settings.data) && fs::exists(fs::canonical(settings.data) += ".xml");
  Cascade cascade = load_cascade(
      settings.data,
      has_twin && !has_size ? std::nullopt : std::optional(classic::trainable_window(settings.window)));
  if (settings.stages > 0 && settings.stages < std::ssize(cascade.stages))
    cascade.stages.resize(settings.stages);
  return cascade;
}

fs::path marked_copy(const fs::path& image) {
  return image.parent_path() / ("det-" + image.filename().native());
}

// A sample of a .vec has no file to put a copy beside.
bool gets_copy(const AnnotatedImage& image, const Settings& settings) {
  return settings.saves_images && !image.pixels;
}

RgbImage read_listed_rgb(const AnnotatedImage& image) {
  try {
    return read_rgb(image.path);
  } catch (const Error& error) {
    throw with_origin(error, image.origin);
  }
}

CentreMatches test_image(const Detector& detector, const AnnotatedImage& image, const Settings& settings) {
  std::vector<Detection> found;
  if (gets_copy(image, settings)) {
    RgbImage picture = read_listed_rgb(image);
    found = detector.detect(to_gray(picture), settings.detect);
    for (const Detection& detection : found) draw_box(picture, detection.box, /*angle=*/0, {255, 0, 0});
    write_image(marked_copy(image.path), picture);
  } else {
    found = detector.detect(read_listed_gray(image, GrayDecoding::exact), settings.detect);
  }
  return match_centres(image.boxes, found, settings.tolerance);
}

std::string table_rule(char line) {
  return fmt::format("+{0}+{1}+{1}+{1}+\n", std::string(32, line), std::string(6, line));
}

std::string table_row(std::string_view name, const CentreMatches& matches) {
  return fmt::format("|{:>32.32}|{:6}|{:6}|{:6}|\n", name, matches.hits.size(), matches.missed,
                     matches.false_alarms.size());
}

std::string curve(const CentreMatches& total, int rows) {
  const double objects = std::max<double>(total.hits.size() + total.missed, 1);
  std::string text;
  for (int least = 0; least < rows; ++least) {
    const auto count = [&](const std::vector<int>& neighbors) {
      return std::count_if(neighbors.begin(), neighbors.end(), [&](int n) { return n >= least; });
    };
    const auto hits = count(total.hits);
    const auto false_alarms = count(total.false_alarms);
    text += fmt::format("\t{}\t{}\t{:f}\t{:f}\n", hits, false_alarms, hits / objects, false_alarms / objects);
  }
  return text;
}

}  // namespace

void run_performance(const Words& words) {
  Settings settings;
  Flags flags(
      "opencv_performance -data CASCADE -info FILE [FLAG]...\nCounts hits, misses and false alarms in "
      "annotated images.",
      "opencv_performance -data cascade.xml -info test/info.txt");
  flags.text("data", settings.data, "A cascade file or a directory of stages");
  flags.text("info", settings.info, "The images and their boxes");
  flags.real("maxSizeDiff", settings.tolerance.size, 1, INT_MAX,
             "A hit's size differs by less than this factor");
  flags.real("maxPosDiff", settings.tolerance.position, 0, INT_MAX,
             "A hit's centre is off by less than this share of the size");
  flags.real("sf", settings.detect.scale_factor, 1.001, 100, "The ratio between scales");
  flags.integer("nos", settings.stages, -INT_MAX, INT_MAX, "Use only this many stages; all if not above 0");
  flags.integer("rs", settings.curve_rows, 0, 100'000, "Rows of the ROC table");
  flags.integer("w", settings.window.width, 1, kLongestSampleSide, "The window's width, for a directory");
  flags.integer("h", settings.window.height, 1, kLongestSampleSide, "The window's height, for a directory");
  flags.toggle(
      "ni", [&] { settings.saves_images = false; }, "Do not save det-NAME beside each image");
  flags.threads(settings.threads);
  if (!flags.parse(words)) return;
  flags.require({"data", "info"});

  const Detector detector(load_model(settings, flags.given("w") || flags.given("h")));
  const Dataset dataset = read_dataset(settings.info);
  print_notes(dataset.notes);
  const std::vector<AnnotatedImage>& images = dataset.images;
  InputGuard inputs;
  inputs.add(settings.data);
  add_inputs(inputs, dataset);
  for (const AnnotatedImage& image : images) {
    if (!gets_copy(image, settings)) continue;
    inputs.check(marked_copy(image.path));
    check_writable(marked_copy(image.path));
  }

  const Stopwatch clock;
  std::vector<CentreMatches> results(images.size());
  parallel_check_all(images.size(), settings.threads,
                     [&](size_t i) { results[i] = test_image(detector, images[i], settings); });

  std::string text =
      table_rule('=') + "|            File Name           | Hits |Missed| False|\n" + table_rule('=');
  const fs::path base = fs::absolute(settings.info).parent_path();
  CentreMatches total;
  for (size_t i = 0; i < images.size(); ++i) {
    const CentreMatches& one = results[i];
    text += table_row(fs::absolute(images[i].path).lexically_proximate(base).native(), one) + table_rule('-');
    total.hits.insert(total.hits.end(), one.hits.begin(), one.hits.end());
    total.false_alarms.insert(total.false_alarms.end(), one.false_alarms.begin(), one.false_alarms.end());
    total.missed += one.missed;
  }
  const std::vector<Stage>& stages = detector.cascade().stages;
  size_t trees = 0;
  for (const Stage& stage : stages) trees += stage.trees.size();
  print_result(text + table_row("Total", total) + table_rule('=') +
               fmt::format("Number of stages: {}\nNumber of weak classifiers: {}\nTotal time: {:f}\n",
                           stages.size(), trees, clock.seconds()));
  print_message(fmt::format("{}\n{}", stages.size(), curve(total, settings.curve_rows)));
}

}  // namespace haarrier::cli
