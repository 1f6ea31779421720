// Times every feature beside a peer or a floor, on inputs that nothing was tuned to.
#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "haarrier/dataset.h"
#include "haarrier/image_file.h"
#include "haarrier/simd.h"
#include "io/cascade/stock.h"
#include "oracle/opencv.h"
#include "support/temp_dir.h"
#include "survey/rows.h"

namespace haarrier::bench {

RgbImage Material::collage(Size size) const {
  const int across = size.width > 700 ? 3 : 1;
  RgbImage all(size);
  const cv::Size cell(size.width / across, size.height / across);
  for (int i = 0; i < across * across; ++i) {
    const cv::Rect place({i % across * cell.width, i / across * cell.height}, cell);
    cv::resize(oracle::to_mat(photos[i % photos.size()]), oracle::to_mat(all)(place), cell, 0, 0,
               cv::INTER_AREA);
  }
  return all;
}

std::filesystem::path Material::stock(const char* name) {
  return find_stock_cascade(name, stock_folders()).value();
}

}  // namespace haarrier::bench

int main(int argc, char** argv) try {
  using namespace haarrier;
  if (argc < 2 || argc > 3 || argv[1][0] == '-') {
    fmt::print(stderr,
               "usage: haarrier_survey PHOTOS [words in the names of the rows to run]\n"
               "With OPENCV3_BIN set to the folder of OpenCV 3.4's programs, it races those too.\n");
    return 2;
  }
  const test::TempDir scratch;
  bench::Material material{.scratch = scratch.path()};
  for (const AnnotatedImage& image : read_backgrounds(argv[1]).images)
    material.photos.push_back(read_rgb(image.path));
  cv::setNumThreads(1);
  fmt::print("OpenCV {}; {}\n", cv::getVersionString(), simd_name(active_simd()));
  bench::Table table(argc > 2 ? argv[2] : "");
  for (const auto rows : {bench::race_detection, bench::race_files, bench::race_commands, bench::race_tools})
    rows(material, table);
  table.print();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
