#include "samples/sample_sets.h"

#include "base/check_all.h"
#include "image/stretch.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

// Decoding more would take longer than all else, for backgrounds that hardly show.
constexpr size_t kMostBackgrounds = 250;
constexpr double kLargestShare = 0.7;

// Streams of one seed. Test scenes must not repeat the distortions that were trained on.
enum Stream { kOrder, kSamples, kPlaces, kScenes };

GrayImage decode(const AnnotatedImage& image) { return read_listed_gray(image, GrayDecoding::fast); }

}  // namespace

std::vector<GrayImage> crop_samples(const Dataset& dataset, const SampleSetOptions& options) {
  std::vector<size_t> starts = {0};
  for (const AnnotatedImage& image : dataset.images)
    starts.push_back(std::min<size_t>(starts.back() + image.boxes.size(), options.count));
  std::vector<GrayImage> samples(starts.back());
  parallel_check_all(dataset.images.size(), options.threads, [&](size_t i) {
    if (starts[i] == starts[i + 1]) return;
    const GrayImage image = decode(dataset.images[i]);
    for (size_t at = starts[i]; at < starts[i + 1]; ++at)
      samples[at] = crop_to(image, dataset.images[i].boxes[at - starts[i]], options.window);
  });
  return samples;
}

std::vector<GrayImage> distorted_samples(const Cutout& object, const Dataset& backgrounds,
                                         const SampleSetOptions& options) {
  std::vector<AnnotatedImage> images = backgrounds.images;
  Random(options.seed).fork(kOrder).shuffle(images);
  std::vector<GrayImage> samples(options.count);
  const size_t jobs =
      std::min({samples.size(), kMostBackgrounds, images.empty() ? samples.size() : images.size()});
  const Size window = options.window;
  parallel_check_all(jobs, options.threads, [&](size_t job) {
    const GrayImage image = images.empty() ? GrayImage(window, options.plain_level) : decode(images[job]);
    for (size_t i = job; i < samples.size(); i += jobs) {
      Random random = Random(options.seed).fork(kSamples).fork(i);
      samples[i] = random_window(image, window, random);
      paste_distorted(object, options.distortion, Framing::unturned, {0, 0, window.width, window.height},
                      random, samples[i]);
    }
  });
  return samples;
}

std::vector<TestScene> plan_test_scenes(const Dataset& backgrounds, std::optional<double> most_scale,
                                        std::optional<double> fixed_share, const SampleSetOptions& options) {
  Random random = Random(options.seed).fork(kPlaces);
  std::vector<AnnotatedImage> images = backgrounds.images;
  random.shuffle(images);
  std::vector<TestScene> scenes;
  for (const AnnotatedImage& image : images) {
    const Size size = image.size;
    const double room =
        std::min(1.0 * size.width / options.window.width, 1.0 * size.height / options.window.height);
    const double most = std::min(most_scale.value_or(kLargestShare * room), room);
    if (most < 1 || std::ssize(scenes) == options.count) continue;
    const double scale = fixed_share ? *fixed_share * room : random.uniform(1, most);
    Rect box{0, 0, std::max(static_cast<int>(scale * options.window.width), 1),
             std::max(static_cast<int>(scale * options.window.height), 1)};
    box.x = static_cast<int>(random.uniform(0.1, 0.8) * (size.width - box.width));
    box.y = static_cast<int>(random.uniform(0.1, 0.8) * (size.height - box.height));
    scenes.push_back({image, static_cast<int>(scenes.size()) + 1, box});
  }
  return scenes;
}

GrayImage draw_test_scene(const Cutout& object, const TestScene& scene, const SampleSetOptions& options) {
  Random random = Random(options.seed).fork(kScenes).fork(scene.number);
  GrayImage image = decode(scene.background);
  paste_distorted(object, options.distortion, Framing::turned, scene.box, random, image);
  return image;
}

}  // namespace haarrier
