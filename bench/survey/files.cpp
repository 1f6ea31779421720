#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "haarrier/cascade_file.h"
#include "haarrier/image_file.h"
#include "oracle/opencv.h"
#include "survey/rows.h"

namespace haarrier::bench {
namespace {

// Both sides spend nearly all of their time in the same library's codec, as they do for JPEG, TIFF and WebP.
constexpr Baseline kSameCodec = floor_of("OpenCV, the same codec");

void race_images(const Material& material, Table& table, Size size) {
  const RgbImage photo = material.collage(size);
  for (const std::string format : {"jpg", "png", "webp", "tif", "bmp", "ppm"}) {
    const std::string name = fmt::format("C++: reading .{}, {}x{}", format, size.width, size.height);
    if (!table.wants(name)) continue;
    const std::string path = material.scratch / ("photo." + format);
    cv::imwrite(path, oracle::to_mat(photo), {cv::IMWRITE_WEBP_QUALITY, 90});
    cv::Mat gray;
    table.race(
        name, format == "bmp" || format == "ppm" || format == "png" ? kOpenCv : kSameCodec,
        [&] { cv::cvtColor(cv::imread(path), gray, cv::COLOR_BGR2GRAY); }, [&] { read_gray(path); });
  }
  for (const std::string format : {"jpg", "png"}) {
    const std::string path = material.scratch / ("written." + format);
    // A file that is replaced is also flushed to the disk, which OpenCV does not do.
    for (const bool is_new : {true, false}) {
      const auto target = [&]() -> const std::string& {
        if (is_new) std::filesystem::remove(path);
        return path;
      };
      table.race(
          fmt::format("C++: writing .{}, {}x{}{}", format, size.width, size.height,
                      is_new ? "" : ", replacing"),
          format == "png" ? kOpenCv : kSameCodec, [&] { cv::imwrite(target(), oracle::to_mat(photo)); },
          [&] { write_image(target(), photo); });
    }
  }
}

void race_cascades(const Material& material, Table& table) {
  for (const char* model : {"frontalface_default", "cat"}) {
    for (const std::string syntax : {"xml", "xml.gz", "yml", "json"}) {
      const std::string name = fmt::format("C++: loading {}.{}", model, syntax);
      if (!table.wants(name)) continue;
      const std::string path = material.scratch / ("model." + syntax);
      save_cascade(load_cascade(model), path);
      table.race(
          name, kOpenCv, [&] { const cv::CascadeClassifier classifier(path); },
          [&] { const Detector detector(load_cascade(path)); });
    }
  }
}

}  // namespace

void race_files(const Material& material, Table& table) {
  race_images(material, table, {64, 64});
  race_images(material, table, {1920, 1080});
  race_cascades(material, table);
}

}  // namespace haarrier::bench
