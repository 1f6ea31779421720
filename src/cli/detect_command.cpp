#include <fmt/core.h>

#include <map>
#include <mutex>

#include "base/parallel.h"
#include "cli/console.h"
#include "cli/detect_jobs.h"
#include "haarrier/draw.h"
#include "io/file.h"
#include "io/listed_image.h"

namespace haarrier::cli {
namespace {

struct Outcome {
  std::string text;
  std::optional<Error> error;
};

// Prints outcomes in the order of their jobs, each as soon as those before it are out.
class OrderedOutput {
 public:
  void deliver(size_t job, Outcome outcome) {
    const std::lock_guard lock(mutex_);
    early_.emplace(job, std::move(outcome));
    while (auto ready = early_.extract(next_)) {
      ++next_;
      print_result(ready.mapped().text);
      if (!ready.mapped().error) continue;
      print_error(*ready.mapped().error);
      any_failed_ = true;
    }
  }

  bool any_failed() const { return any_failed_; }

 private:
  std::mutex mutex_;
  std::map<size_t, Outcome> early_;
  size_t next_ = 0;
  bool any_failed_ = false;
};

Outcome run_job(const Detector& detector, const DetectJob& job, const DetectOptions& options,
                DetectionStyle style) {
  Outcome outcome;
  try {
    const GrayImage image = read_listed_gray(job.image, job.origin, decoding_for(options));
    if (options.region && intersect(*options.region, GrayView(image).bounds()).empty()) {
      throw Error(
          job.image,
          fmt::format("the region lies outside this image, which is {}x{}", image.width, image.height),
          "a region is x,y,width,height");
    }
    const std::vector<Detection> found =
        naming_file(job.image.string(), [&] { return detector.detect(image, options); });
    outcome.text = format_detections(style, job.image, image.size(), found);
    if (job.drawing.empty()) return outcome;
    RgbImage picture = read_rgb(job.image);
    for (const Detection& detection : found) draw_box(picture, detection.box, detection.angle);
    write_image(job.drawing, picture);
  } catch (const Error& error) {
    outcome.error = error;
  }
  return outcome;
}

}  // namespace

int run_detect(const DetectArguments& arguments) {
  const Detector detector = arguments.model.load_detector();
  const GrayImage mask = arguments.mask.empty() ? GrayImage() : read_gray(arguments.mask);
  DetectOptions options = arguments.options;
  options.mask = mask;
  const std::vector<DetectJob> jobs = list_jobs(arguments);

  const DetectionStyle style{arguments.format, options.rotate > 0};
  print_result(format_header(style));
  OrderedOutput output;
  // A thread for each image, so that decoding is shared too. Threads that run out help with the last ones.
  parallel_for(jobs.size(), options.threads,
               [&](size_t i) { output.deliver(i, run_job(detector, jobs[i], options, style)); });
  return output.any_failed() ? 1 : 0;
}

}  // namespace haarrier::cli
