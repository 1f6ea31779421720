#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/detect_video.h"
#include "haarrier/draw.h"
#include "io/file.h"
#include "io/image/folder.h"
#include "io/text.h"
#include "report/marked_video.h"

namespace haarrier::cli {
namespace {

// People name a list where --list belongs, and a camera as OpenCV does.
Error explain(const Error& error, const DetectJob& job) {
  const std::string& name = job.source.native();
  if (!job.origin.empty()) return with_origin(error, job.origin);
  if (name.size() == 1 && is_digit(name[0]) && !is_file(name))
    return {name, "no such file", "for a camera, write camera:" + name};
  if (format_by_ending(name) == AnnotationFormat::info && is_file(name) && !is_image_file(name))
    return {name, "is no image", "to search the images that it lists, write --list " + name};
  return error;
}

// Returns whether all went well.
bool scan_images(const DetectRun& run, std::span<const DetectJob> jobs) {
  std::vector<FileJob> images;
  for (const DetectJob& job : jobs) images.push_back({job.source, job.drawing});
  bool all_well = true;
  detect_files(run.search, images, [&](size_t i, FileResult result) {
    std::string text;
    try {
      if (result.size.width > 0)
        text = format_detections(run.style, {jobs[i].source, result.size}, result.objects);
    } catch (const Error& error) {
      result.error = error;
    }
    print_result(text);
    if (result.error) {
      print_error(explain(*result.error, jobs[i]));
      all_well = false;
    } else if (run.arguments.show) {
      RgbImage picture = read_rgb(jobs[i].source);
      draw_objects(picture, result.objects);
      show_picture(picture, jobs[i].source);
    }
  });
  return all_well;
}

int run_detect(const DetectArguments& arguments) {
  DetectRun run{arguments, {arguments.model.load_detector(), arguments.options}};
  const GrayImage mask = arguments.mask.empty() ? GrayImage() : read_gray(arguments.mask);
  run.search.options.mask = mask;
  const std::vector<DetectJob> jobs = list_jobs(arguments);
  const auto videos = static_cast<size_t>(std::ranges::count_if(jobs, &DetectJob::is_video));
  if (arguments.show && jobs.size() > std::max<size_t>(videos, 1))
    throw Error("", "--show takes videos, or one image", "to see many images, give --draw a folder");
  if (arguments.track && videos == 0) print_note("--track does nothing, as no input is a video");
  run.style = {arguments.format, arguments.options.rotate > 0, videos > 0, arguments.track};
  for (const std::filesystem::path& model : arguments.inside) {
    run.search.inside.push_back({model, ModelArguments{model}.load_detector()});
    run.style.part_names.push_back(model);
  }

  print_result(format_header(run.style));
  bool all_well = true;
  for (auto job = jobs.begin(); job != jobs.end();) {
    if (job->is_video) {
      const VideoOutcome outcome = scan_video(run, *job++);
      all_well &= !outcome.failed;
      if (outcome.stopped) break;
    } else {
      const auto next_video = std::ranges::find_if(job, jobs.end(), &DetectJob::is_video);
      all_well &= scan_images(run, {job, next_video});
      job = next_video;
    }
  }
  return all_well ? 0 : 1;
}

void add_video_flags(Command& command, DetectArguments& arguments) {
  command.add_switch(
      "--track", [&] { arguments.track = true; },
      "Follow objects through a video: faster, steadier, with identities");
  command
      .add("--scan-interval", arguments.tracking.scan_interval,
           "With --track: the frames over which the search for new objects is spread")
      .show_default();
  command.add_switch(
      "--show", [&] { arguments.show = true; }, "Display the marked video, or one image, in a window");
  add_size(command, "--frame-size", arguments.video.frame_size,
           "The size of raw grey frames from -, or to ask of a camera");
  command.add("--frame-rate", arguments.video.frame_rate,
              "Frames a second of raw frames (default: 30), or to ask of a camera");
  command.add_choice<bool>("--late-frames", arguments.video.live, {{"drop", true}, {"keep", false}},
                           "Default: drop those of cameras and live streams, keep all others");
  command
      .add("--timeout", arguments.video.timeout,
           "Seconds without a frame until a stream counts as dead; 0 is never")
      .show_default();
}

}  // namespace

void declare_detect(Command& command) {
  auto& arguments = command.keep<DetectArguments>();
  DetectOptions& options = arguments.options;
  add_model(command, arguments.model);
  command.add("INPUT", arguments.inputs,
              "Images, folders of them, videos, URLs of streams, camera:0, or - for raw grey frames");
  command.add("--list", arguments.lists, "An info file or list whose images to scan; may be repeated");
  using Format = DetectionFormat;
  command.add_choice<Format>(
      "--format", arguments.format,
      {{"text", Format::text}, {"jsonl", Format::jsonl}, {"csv", Format::csv}, {"info", Format::info}},
      "How to print the boxes (default: text)");
  command.add("--draw", arguments.draw, "Write marked copies: to this image or video, or into this folder");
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
  command.add("--inside", arguments.inside, "A model to run inside each box, such as eye; may be repeated");
  add_size(command, "--window", arguments.model.window,
           "The window of a haartraining folder, which does not record it");
  add_video_flags(command, arguments);
  command.check = [&] {
    if (arguments.inputs.empty() && arguments.lists.empty()) refuse_call("an INPUT or --list is required");
    if (options.rotate > 0 && arguments.format == Format::info)
      refuse_call("--format info has no place for the angles of --rotate");
    if (!arguments.inside.empty() && arguments.format == Format::info)
      refuse_call("--format info has no place for the parts of --inside");
    if (std::ranges::count(arguments.inputs, "-") > 0 && arguments.video.frame_size.width == 0)
      refuse_call("raw frames from - need --frame-size WxH");
    arguments.tracking.validate();
    check_search(options);
  };
  command.run = [&] { return run_detect(arguments); };
}

}  // namespace haarrier::cli
