#include "cli/detect_jobs.h"

#include <fmt/format.h>

#include <set>

#include "cli/console.h"
#include "io/file.h"
#include "io/folders.h"
#include "io/image/folder.h"
#include "io/input_guard.h"
#include "io/lists/image_list.h"
#include "io/text.h"
#include "io/video/source.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// Copies keep their file's name, if that format can be written.
fs::path name_of_copy(const DetectJob& job) {
  fs::path name = job.source.filename();
  if (!job.is_video) {
    const bool fits = has_image_extension(name.string()) && lower_case(name.extension().string()) != ".pbm";
    return fits ? name : name.replace_extension(".png");
  }
  const SourceKind kind = kind_of_source(job.source);
  if (kind != SourceKind::file) return kind == SourceKind::camera ? "camera.mp4" : "stream.mp4";
  return is_writable_video(name) ? name : name.replace_extension(".mp4");
}

// A number is added where two would share a name.
void name_drawings(const fs::path& folder, std::vector<DetectJob>& jobs) {
  std::set<fs::path> taken;
  for (DetectJob& job : jobs) {
    const fs::path name = name_of_copy(job);
    job.drawing = folder / name;
    for (int number = 2; !taken.insert(job.drawing).second; ++number) {
      job.drawing = folder / fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string());
    }
  }
}

void place_drawings(const DetectArguments& arguments, std::vector<DetectJob>& jobs) {
  const fs::path& target = arguments.draw;
  const bool of_video = jobs[0].is_video;
  const bool names_file =
      (of_video ? is_writable_video(target) : has_image_extension(target.filename().string())) &&
      !fs::is_directory(target);
  if (!names_file && target.has_extension() && !fs::exists(target)) {
    throw Error(
        target, fmt::format("this names no {} format that can be written", of_video ? "video" : "picture"),
        fmt::format("end it with {}, or with / for a folder", of_video ? ".mp4 or .webm" : ".png or .jpg"));
  }
  if (names_file && jobs.size() > 1) {
    throw Error(target,
                of_video ? fmt::format("one video cannot show {} inputs", jobs.size())
                         : fmt::format("one picture cannot show {} images", jobs.size()),
                "give --draw a folder");
  }
  if (names_file) {
    jobs[0].drawing = target;
  } else {
    name_drawings(target, jobs);
  }
  InputGuard inputs;
  inputs.add(arguments.mask);
  for (const DetectJob& job : jobs) inputs.add(job.source == "-" ? "/dev/stdin" : job.source);
  for (const DetectJob& job : jobs) inputs.check(job.drawing);
  if (!names_file) create_folders(target);
  check_writable(jobs[0].drawing);
}

}  // namespace

std::vector<DetectJob> list_jobs(const DetectArguments& arguments) {
  std::vector<DetectJob> jobs;
  for (const fs::path& input : arguments.inputs) {
    if (!is_folder(input)) {
      jobs.push_back({.source = input, .is_video = is_video_source(input)});
      continue;
    }
    const std::vector<fs::path> images = list_images(input);
    if (images.empty())
      throw Error(input, "this folder holds no images",
                  "name a folder of JPEG, PNG, BMP, PNM, TIFF or WebP files, or name videos one by one");
    for (const fs::path& image : images) jobs.push_back({image});
  }
  for (const fs::path& path : arguments.lists) {
    const ImageList list = read_image_list(path);
    print_notes(list.notes);
    for (const ListedImage& image : list.images) jobs.push_back({image.path, image.origin});
  }
  if (!arguments.draw.empty() && !jobs.empty()) place_drawings(arguments, jobs);
  return jobs;
}

}  // namespace haarrier::cli
