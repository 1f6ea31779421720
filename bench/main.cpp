#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <opencv2/core.hpp>
#include <set>

#include "haarrier/dataset.h"
#include "haarrier/image_file.h"
#include "io/cascade/stock.h"
#include "suites.h"

namespace {

namespace fs = std::filesystem;
using namespace haarrier;

void add_cascades(const std::string& name, std::vector<fs::path>& cascades) {
  if (fs::is_directory(name)) {
    const std::set<fs::path> files(fs::directory_iterator(name), {});
    cascades.insert(cascades.end(), files.begin(), files.end());
  } else {
    cascades.push_back(find_stock_cascade(name, stock_folders()).value_or(name));
  }
}

int run(int argc, char** argv) {
  // Growth comes first, as it reads the process's peak memory.
  const std::vector<std::pair<std::string, void (*)(const bench::Inputs&)>> suites = {
      {"growth", bench::bench_growth}, {"scan", bench::bench_scan}, {"threads", bench::bench_threads},
      {"small", bench::bench_small},   {"load", bench::bench_load}, {"face", bench::bench_face}};
  std::string photos;
  std::vector<std::string> cascades = {"frontalface_default", "frontalface_alt", "lbpcascade_frontalface"};
  std::vector<std::string> only;
  bench::Inputs inputs;

  CLI::App app("Times haarrier beside OpenCV, by turns, and checks that their boxes agree.");
  app.add_option("photos", photos, "A folder or list of photos with faces")->required();
  app.add_option("--cascade", cascades, "Stock names, files, or folders of files")->capture_default_str();
  app.add_option("--only", only, "The suites to run")->check(CLI::IsMember(suites));
  app.add_option("--rounds", inputs.rounds, "The best of this many counts")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  for (const AnnotatedImage& image : read_backgrounds(photos).images)
    inputs.photos.push_back(read_gray(image.path));
  for (const std::string& name : cascades) add_cascades(name, inputs.cascades);
  cv::setNumThreads(1);
  fmt::print("OpenCV {}, scale factor 1.1, minNeighbors 3\n", cv::getVersionString());
  for (const auto& [name, suite] : suites) {
    if (only.empty() || std::count(only.begin(), only.end(), name) > 0) suite(inputs);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
