#include "train/classic/negatives.h"

#include <cmath>
#include <unordered_set>

#include "train/classic/vec_samples.h"

namespace haarrier::classic {
namespace {

// A group of images is large enough if each need give only this many negatives.
constexpr size_t kNegativesPerImage = 4;
constexpr size_t kSmallestGroup = 64;
// A pyramid has about 1.4 windows a pixel, so this is two passes, each with its own scales.
constexpr double kMostWindowsPerPixel = 3;
// A rate is clear once this many windows would have passed at it.
constexpr double kClearCount = 200;
// With fewer scenes than this the miner would take a stage's worth from each of its visits.
constexpr size_t kFewestScenes = 16;

uint64_t fingerprint(GrayView patch) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(patch.pixels), patch.stride * patch.height});
}

class ImageNegatives : public NegativeSource {
 public:
  ImageNegatives(Dataset backgrounds, size_t count, ImageBytes bytes, Random random, int threads)
      : cache_bytes_(bytes.cache), threads_(threads) {
    std::vector<AnnotatedImage>& images = backgrounds.images;
    random.shuffle(images);
    const size_t groups =
        std::max<size_t>(1, images.size() / std::max(kSmallestGroup, count / kNegativesPerImage));
    const size_t group_size = divide_up(images.size(), groups);
    for (AnnotatedImage& image : images) {
      const double pixels = 1.0 * image.size.width * image.size.height;
      if (groups_.empty() || groups_.back().files.images.size() == group_size ||
          groups_.back().pixels + pixels > bytes.group)
        groups_.emplace_back();
      groups_.back().files.images.push_back(std::move(image));
      groups_.back().pixels += pixels;
    }
  }

  Mined gather(const PreparedCascade& prepared, const NegativeRequest& request, Random& random) override {
    Mined total{Patches(prepared.cascade.window)};
    std::unordered_set<uint64_t> seen;
    const auto is_done = [&] {
      const double at_leaf_rate = total.windows * request.leaf_rate;
      return total.patches.size() == request.count ||
             (at_leaf_rate >= kClearCount && total.passed < at_leaf_rate);
    };
    for (size_t turn = 0; turn < groups_.size() && !is_done(); ++turn) {
      Group& group = groups_[(request.first_group + turn) % groups_.size()];
      Miner miner(scenes_of(group), /*views=*/1, Random(random.next()), {threads_});
      // If a few images hold most of the false alarms, further searches take more from each.
      const double used_up = total.windows + kMostWindowsPerPixel * group.pixels;
      for (int search = 0; search < 2 || total.windows < used_up; ++search) {
        const size_t count = search == 0 ? request.count - total.patches.size() : 4 * request.count;
        const Mined mined = miner.mine(
            prepared,
            {.count = count,
             .most_windows = std::min(kMostWindowsPerPixel * group.pixels, request.count / request.leaf_rate),
             .expected_rate = std::min(request.expected_rate, (total.passed + 1) / (total.windows + 1)),
             .on_progress = [&](double windows) {
               if (request.on_progress) request.on_progress(total.windows + windows);
             }});
        total.windows += mined.windows;
        total.passed += mined.passed;
        for (size_t i = 0; i < mined.patches.size() && total.patches.size() < request.count; ++i) {
          if (seen.insert(fingerprint(mined.patches[i])).second) total.patches.add(mined.patches[i]);
        }
        if (is_done() || mined.passed <= 1.5 * mined.patches.size()) break;
      }
    }
    return total;
  }

 private:
  struct Group {
    Dataset files;
    double pixels = 0;
    std::vector<LazyScene> scenes;  // Empty unless cached.
  };

  std::vector<const LazyScene*> scenes_of(Group& group) {
    if (group.scenes.empty()) {
      if (cached_bytes_ + group.pixels > cache_bytes_) {
        for (Group& other : groups_) other.scenes.clear();
        cached_bytes_ = 0;
      }
      for (const AnnotatedImage& image : group.files.images)
        group.scenes.push_back(scene_on_disk(image, SceneSize::whole));
      check_and_keep(pointers_to(group.scenes), cache_bytes_, {threads_});
      cached_bytes_ += group.pixels;
    }
    std::vector<const LazyScene*> scenes;
    while (scenes.size() < kFewestScenes) {
      for (const LazyScene& scene : group.scenes) scenes.push_back(&scene);
    }
    return scenes;
  }

  double cache_bytes_;
  int threads_;
  std::vector<Group> groups_;
  double cached_bytes_ = 0;
};

class SampleNegatives : public NegativeSource {
 public:
  SampleNegatives(Patches samples, int threads) : samples_(std::move(samples)), threads_(threads) {}

  Mined gather(const PreparedCascade& prepared, const NegativeRequest& request, Random& /*random*/) override {
    Sifted sifted = sift(samples_, prepared, request.count, threads_);
    const auto passed = static_cast<double>(sifted.kept.size());
    return {std::move(sifted.kept), static_cast<double>(sifted.consumed), passed};
  }

 private:
  Patches samples_;
  int threads_;
};

}  // namespace

std::unique_ptr<NegativeSource> negatives_from_images(Dataset backgrounds, size_t count, ImageBytes bytes,
                                                      Random random, int threads) {
  return std::make_unique<ImageNegatives>(std::move(backgrounds), count, bytes, random, threads);
}

std::unique_ptr<NegativeSource> negatives_from_samples(Patches samples, int threads) {
  return std::make_unique<SampleNegatives>(std::move(samples), threads);
}

}  // namespace haarrier::classic
