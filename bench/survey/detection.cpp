#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "detect/group_opencv.h"
#include "haarrier/cascade_file.h"
#include "haarrier/objects.h"
#include "oracle/opencv.h"
#include "survey/rows.h"

namespace haarrier::bench {
namespace {

constexpr DetectOptions kExact{.grouping = Grouping::opencv, .threads = 1};
constexpr Size kVga{640, 480};

// One cascade, loaded by both.
struct Rivals {
  explicit Rivals(const char* name) : ours(load_cascade(name)), theirs(Material::stock(name)) {}

  void race(Table& table, const std::string& name, GrayView image, const DetectOptions& options = kExact) {
    std::vector<Detection> found;
    std::vector<Detection> expected;
    table.race(
        "C++: " + name, kOpenCvDetection, [&] { expected = oracle::detect(theirs, image, options); },
        [&] { ours.detect(image, options, found); },
        [&] {
          if (oracle::boxes_and_counts(found) != expected)
            throw std::runtime_error(name + ": the boxes differ");
        });
  }

  Detector ours;
  cv::CascadeClassifier theirs;
};

void race_kinds(const Material& material, Table& table) {
  const GrayImage photo = to_gray(material.collage(kVga));
  Rivals("frontalface_default").race(table, "Haar stumps", photo);
  Rivals("frontalface_alt2").race(table, "Haar trees", photo);
  Rivals("lefteye_2splits").race(table, "tilted Haar trees", photo);
  Rivals("lbpcascade_profileface").race(table, "LBP", photo);
}

void race_shapes(const Material& material, Table& table, const std::string& kind, const char* cascade) {
  Rivals rivals(cascade);
  const GrayImage photo = to_gray(material.collage(kVga));
  for (const double scale_factor : {1.01, 1.05, 1.2, 1.5}) {
    DetectOptions options = kExact;
    options.scale_factor = scale_factor;
    rivals.race(table, fmt::format("{}, scale factor {}", kind, scale_factor), photo, options);
  }
  const std::pair<Size, int> kSizes[] = {{{32, 32}, 0},       {{64, 64}, 0},     {{160, 120}, 0},
                                         {{30, 2000}, 0},     {{640, 480}, 150}, {{1920, 1080}, 0},
                                         {{1920, 1080}, 300}, {{7680, 4320}, 0}, {{7680, 4320}, 600}};
  for (const auto& [size, least] : kSizes) {
    DetectOptions options = kExact;
    options.min_size = {least, least};
    const std::string name = fmt::format("{}, {}x{}{}", kind, size.width, size.height,
                                         least > 0 ? fmt::format(", objects from {}", least) : "");
    if (table.wants("C++: " + name)) rivals.race(table, name, to_gray(material.collage(size)), options);
  }
  GrayImage made(kVga, 128);
  rivals.race(table, kind + ", a blank image", made);
  Random random(1);
  for (uint8_t& pixel : made.pixels) pixel = static_cast<uint8_t>(random.below(256));
  rivals.race(table, kind + ", noise", made);
}

// OpenCV's users turn the image themselves.
void race_rotation(const Material& material, Table& table) {
  Rivals rivals("frontalface_default");
  const GrayImage photo = to_gray(material.collage(kVga));
  const auto turn_and_detect = [&] {
    for (const double angle : {-30, -15, 0, 15, 30}) {
      cv::Mat turned;
      cv::warpAffine(oracle::to_mat(photo), turned, cv::getRotationMatrix2D({320, 240}, angle, 1),
                     {640, 480});
      oracle::detect(rivals.theirs, {turned.data, turned.cols, turned.rows, turned.step}, kExact);
    }
  };
  table.race("C++: rotated by up to 30 degrees", kOpenCvDetection, turn_and_detect,
             [&] { rivals.ours.detect(photo, {.rotate = 30, .threads = 1}); });
}

void race_parts(const Material& material, Table& table) {
  Rivals faces("frontalface_default");
  Rivals eyes("eye");
  const GrayImage photo = to_gray(material.collage(kVga));
  const ObjectSearch search{faces.ours, kExact, {{"eye", eyes.ours}}};
  const auto nested = [&] {
    for (const Detection& face : oracle::detect(faces.theirs, photo, kExact))
      oracle::detect(eyes.theirs, GrayView(photo).crop(face.box), kExact);
  };
  table.race("C++: eyes inside faces", kOpenCvDetection, nested, [&] { search.find(photo); });
}

void race_grouping(Table& table, int count) {
  Random random(2);
  std::vector<Detection> windows;
  std::vector<cv::Rect> rects;
  for (int i = 0; i < count; ++i) {
    Random object(i % (count / 10));
    const int side = object.between(24, 200) + random.between(0, 4);
    rects.emplace_back(object.between(0, 1900) + random.between(0, 4),
                       object.between(0, 1000) + random.between(0, 4), side, side);
    windows.push_back({.box = {rects[i].x, rects[i].y, side, side}});
  }
  std::vector<cv::Rect> expected;
  std::vector<Detection> found;
  table.race(
      fmt::format("C++: grouping {} windows", count), kOpenCv,
      [&] { cv::groupRectangles(expected = rects, 3); }, [&] { group_like_opencv(windows, 3, 0.2, found); },
      [&] {
        if (found.size() != expected.size()) throw std::runtime_error("the groups differ");
      });
}

}  // namespace

void race_detection(const Material& material, Table& table) {
  race_kinds(material, table);
  race_shapes(material, table, "Haar", "frontalface_default");
  race_shapes(material, table, "LBP", "lbpcascade_frontalface");
  race_rotation(material, table);
  race_parts(material, table);
  for (const int count : {50, 500, 10000}) race_grouping(table, count);
}

}  // namespace haarrier::bench
