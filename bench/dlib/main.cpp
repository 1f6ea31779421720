// Times one of our models beside dlib's HOG detector, from the same smallest size and on one thread.
#include <dlib/image_processing.h>
#include <dlib/svm_threaded.h>
#include <fmt/format.h>

#include "../timing.h"
#include "haarrier/haarrier.h"

namespace {

using namespace haarrier;
using Picture = dlib::matrix<unsigned char>;
using HogScanner = dlib::scan_fhog_pyramid<dlib::pyramid_down<6>>;

constexpr int kSmallest = 80;

Picture to_dlib(const GrayImage& image) { return dlib::mat(image.pixels.data(), image.height, image.width); }

// Its speed does not depend on how well it is trained, so a few photos will do.
dlib::object_detector<HogScanner> train_dlib(std::span<const Scene> scenes) {
  std::vector<Picture> pictures;
  std::vector<std::vector<dlib::rectangle>> boxes;
  for (const Scene& scene : scenes) {
    if (scene.boxes.size() != 1 || scene.boxes[0].width < kSmallest || pictures.size() == 8) continue;
    const Rect box = to_rect(scene.boxes[0]);
    pictures.push_back(to_dlib(scene.image));
    boxes.push_back({dlib::rectangle(box.x, box.y, box.right(), box.y + box.width)});
  }
  HogScanner scanner;
  scanner.set_detection_window_size(kSmallest, kSmallest);
  dlib::structural_object_detection_trainer<HogScanner> trainer(scanner);
  trainer.set_match_eps(0.3);
  return trainer.train(pictures, boxes);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: haarrier_dlib_bench MODEL INFO_FILE");
  const Detector ours(load_cascade(argv[1]));
  const std::vector<Scene> scenes = load_scenes(read_dataset(argv[2]));
  auto theirs = train_dlib(scenes);
  bench::Times total;
  for (const Scene& scene : scenes) {
    const Picture picture = to_dlib(scene.image);
    total += bench::race(
        bench::Clock::thread, 2, [&] { theirs(picture); },
        [&] {
          ours.detect(scene.image, {.min_size = {kSmallest, kSmallest}, .threads = 1});
        });
  }
  const double to_ms = 1e3 / static_cast<double>(scenes.size());
  fmt::print("From {} pixels up: dlib {:.2f} ms a photo, ours {:.2f} ms, ratio {:.1f}\n", kSmallest,
             total.baseline * to_ms, total.ours * to_ms, total.ratio());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
