#include <fmt/core.h>

#include <map>
#include <mutex>

#include "base/parallel.h"
#include "cli/commands.h"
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

}  // namespace

void declare_detect(Command& command) {
  auto& arguments = command.keep<DetectArguments>();
  DetectOptions& options = arguments.options;
  add_model(command, "MODEL", arguments.model);
  command.add("INPUT", arguments.inputs, "Images, or folders of them");
  command.add("--list", arguments.lists, "An info file or list whose images to scan");
  using Format = DetectionFormat;
  command.add_choice<Format>(
      "--format", arguments.format,
      {{"text", Format::text}, {"jsonl", Format::jsonl}, {"csv", Format::csv}, {"info", Format::info}},
      "How to print the boxes (default: text)");
  command.add("--draw", arguments.draw, "Write marked copies: to this image, or into this folder");
  add_search(command, options);
  command
      .add_switch(
          "--all", [&] { options.min_score = 0; }, "Keep the doubtful boxes too")
      .excludes("--min-score");
  const auto read_region = [&](const std::string& text) {
    const std::vector<int> n = numbers_in(text, ",");
    if (n.size() != 4 || std::min(n[2], n[3]) <= 0)
      refuse_call(fmt::format("--region: \"{}\" is no region; write x,y,width,height", text));
    options.region = {n[0], n[1], n[2], n[3]};
  };
  command.add_parsed("--region", "X,Y,W,H", read_region, "Search only this part");
  command.add("--mask", arguments.mask,
              "An image of the same size; objects centred on its black are left out");
  command.add("--rotate", options.rotate,
              "Also find objects tilted by up to this many degrees; 180 is all round");
  command.add_switch(
      "--largest", [&] { options.largest_only = true; }, "Find only the largest object, which is quicker");
  command.check = [&] {
    if (arguments.inputs.empty() && arguments.lists.empty()) refuse_call("an INPUT or --list is required");
    if (options.rotate > 0 && arguments.format == Format::info)
      refuse_call("--format info has no place for the angles of --rotate");
    check_search(options);
  };
  command.run = [&] { return run_detect(arguments); };
}

}  // namespace haarrier::cli
