#include "suites.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <map>

#include "base/parallel.h"
#include "haarrier/cascade_file.h"
#include "haarrier/simd.h"
#include "image/resize.h"
#include "io/cascade/stock.h"
#include "oracle/opencv.h"
#include "timing.h"

namespace haarrier::bench {
namespace {

namespace fs = std::filesystem;

constexpr DetectOptions kOneThread{.grouping = Grouping::opencv, .threads = 1};

void require_same(const std::vector<Detection>& ours, const std::vector<Detection>& theirs,
                  const fs::path& cascade) {
  if (oracle::boxes_and_counts(ours) != theirs) {
    throw std::runtime_error(fmt::format("{}: our boxes differ from OpenCV's", cascade.string()));
  }
}

// Whether OpenCV 4 runs the file, and as it was trained.
bool is_comparable(const fs::path& path) {
  if (load_cascade(path).branches()) return false;
  try {
    return cv::CascadeClassifier().load(path);
  } catch (const cv::Exception&) {
    return false;
  }
}

std::vector<Simd> targets_to_time() {
  const Simd best = active_simd();
  return best == Simd::avx512 ? std::vector{Simd::avx2, best} : std::vector{best};
}

// The total over the photos for each target.
std::vector<Times> time_scan(const Inputs& inputs, const fs::path& path, const Detector& detector) {
  const std::vector<Simd> targets = targets_to_time();
  cv::CascadeClassifier classifier(path);
  std::vector<Times> totals(targets.size());
  std::vector<Detection> ours;
  std::vector<Detection> theirs;
  for (const GrayImage& photo : inputs.photos) {
    std::vector<Times> best(targets.size(), {INFINITY, INFINITY});
    for (int round = 0; round < inputs.rounds; ++round) {
      const double baseline =
          seconds_of(Clock::thread, [&] { theirs = oracle::detect(classifier, photo, kOneThread); });
      for (size_t i = 0; i < targets.size(); ++i) {
        use_simd(targets[i]);
        const double time = seconds_of(Clock::thread, [&] { detector.detect(photo, kOneThread, ours); });
        best[i] = {std::min(best[i].baseline, baseline), std::min(best[i].ours, time)};
        require_same(ours, theirs, path);
      }
    }
    for (size_t i = 0; i < targets.size(); ++i) totals[i] += best[i];
  }
  return totals;
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

void bench_scan(const Inputs& inputs) {
  const std::vector<Simd> targets = targets_to_time();
  fmt::print("\nScanning {} photos on one thread\n{:44}{:>12}", inputs.photos.size(), "cascade", "OpenCV ms");
  for (const Simd target : targets) fmt::print("{:>9} ms   ratio", simd_name(target));
  fmt::print("\n");
  std::map<std::string, std::vector<std::vector<Times>>> by_folder;
  for (const fs::path& path : inputs.cascades) {
    if (!is_comparable(path)) continue;
    const std::vector<Times> times = time_scan(inputs, path, Detector(load_cascade(path)));
    fmt::print("{:44}{:12.1f}", path.stem().string(), times[0].baseline * 1e3);
    for (const Times& time : times) fmt::print("{:12.1f}{:8.1f}", time.ours * 1e3, time.ratio());
    fmt::print("\n");
    std::fflush(stdout);
    by_folder[path.parent_path().filename()].push_back(times);
  }
  for (const auto& [folder, rows] : by_folder) {
    fmt::print("{:56}", fmt::format("geometric mean of the {} in {}", rows.size(), folder));
    for (size_t i = 0; i < targets.size(); ++i) {
      double logs = 0;
      for (const std::vector<Times>& row : rows) logs += std::log(row[i].ratio());
      fmt::print("{:20.1f}", std::exp(logs / static_cast<double>(rows.size())));
    }
    fmt::print("\n");
  }
}

void bench_load(const Inputs& inputs) {
  fmt::print("\nFrom a file to a detector that is ready to run\n{:44}{:>12}{:>12}{:>8}\n", "cascade",
             "OpenCV ms", "our ms", "ratio");
  for (const fs::path& path : inputs.cascades) {
    if (!is_comparable(path)) continue;
    const Times times = race(
        Clock::thread, 10 * inputs.rounds, [&] { const cv::CascadeClassifier classifier(path); },
        [&] { const Detector detector(load_cascade(path)); });
    fmt::print("{:44}{:12.2f}{:12.2f}{:8.1f}\n", path.stem().string(), times.baseline * 1e3, times.ours * 1e3,
               times.ratio());
  }
}

void bench_threads(const Inputs& inputs) {
  const Detector detector(load_cascade(inputs.cascades[0]));
  const auto detect = [&](const GrayImage& photo, int threads) {
    detector.detect(photo, {.grouping = Grouping::opencv, .threads = threads});
  };
  fmt::print("\nTwo threads against one, by the wall clock\n");
  for (const GrayImage& photo : inputs.photos) {
    const Times times = race(
        Clock::wall, 5 * inputs.rounds, [&] { detect(photo, 1); }, [&] { detect(photo, 2); });
    fmt::print("{:44}{:12.2f}{:12.2f}{:8.2f}\n", fmt::format("{}x{}", photo.width, photo.height),
               times.baseline * 1e3, times.ours * 1e3, times.ratio());
  }
  const auto batch = [&](int threads) {
    parallel_for(4 * inputs.photos.size(), threads,
                 [&](size_t i) { detect(inputs.photos[i % inputs.photos.size()], threads); });
  };
  const Times times = race(
      Clock::wall, inputs.rounds, [&] { batch(1); }, [&] { batch(2); });
  fmt::print("{:44}{:12.2f}{:12.2f}{:8.2f}\n", "all four times over, as a batch", times.baseline * 1e3,
             times.ours * 1e3, times.ratio());
}

void bench_small(const Inputs& inputs) {
  const Detector faces(load_cascade("frontalface_default"));
  const fs::path path = find_stock_cascade("eye", stock_folders()).value();
  const Detector eyes(load_cascade(path));
  cv::CascadeClassifier classifier(path);
  Times total;
  int count = 0;
  std::vector<Detection> ours;
  std::vector<Detection> theirs;
  for (const GrayImage& photo : inputs.photos) {
    for (const Detection& face : faces.detect(photo, {.largest_only = true})) {
      const GrayImage crop = resize(GrayView(photo).crop(face.box), {100, 100});
      total += race(
          Clock::thread, 10 * inputs.rounds, [&] { theirs = oracle::detect(classifier, crop, kOneThread); },
          [&] { eyes.detect(crop, kOneThread, ours); });
      require_same(ours, theirs, path);
      ++count;
    }
  }
  fmt::print("\nEyes in {} faces of 100x100: OpenCV {:.0f} us a call, ours {:.0f} us, ratio {:.1f}\n", count,
             total.baseline / count * 1e6, total.ours / count * 1e6, total.ratio());
}

void bench_face(const Inputs& inputs) {
  const Detector face(load_cascade("face"));
  cv::CascadeClassifier classifier(find_stock_cascade("frontalface_alt2", stock_folders()).value());
  fmt::print("\nThe built-in face model beside OpenCV with frontalface_alt2\n");
  for (const Simd target : targets_to_time()) {
    use_simd(target);
    Times total;
    for (const GrayImage& photo : inputs.photos) {
      total += race(
          Clock::thread, inputs.rounds, [&] { oracle::detect(classifier, photo, kOneThread); },
          [&] { face.detect(photo, {.threads = 1}); });
    }
    fmt::print("{:44}{:12.1f}{:12.1f}{:8.1f}\n", simd_name(target), total.baseline * 1e3, total.ours * 1e3,
               total.ratio());
  }
}

void bench_growth(const Inputs& inputs) {
  const Detector detector(load_cascade(inputs.cascades[0]));
  const GrayImage& photo = inputs.photos[0];
  fmt::print("\nThe first photo, repeated to fill ever larger images\n{:>12}{:>16}{:>32}\n", "megapixels",
             "ms a megapixel", "MB of peak memory added");
  for (const int side : {1000, 2000, 5000, 10000}) {
    GrayImage image({side, side});
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) image.row(y)[x] = photo.row(y % photo.height)[x % photo.width];
    }
    const double before = peak_megabytes();
    const double time = seconds_of(Clock::thread, [&] { detector.detect(image, kOneThread); });
    const double megapixels = 1e-6 * side * side;
    fmt::print("{:12.0f}{:16.1f}{:32.1f}\n", megapixels, time * 1e3 / megapixels, peak_megabytes() - before);
  }
}

}  // namespace haarrier::bench
