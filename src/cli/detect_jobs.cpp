#include "cli/detect_jobs.h"

#include <fmt/core.h>

#include <set>

#include "cli/console.h"
#include "cli/input_guard.h"
#include "io/file.h"
#include "io/folders.h"
#include "io/image/folder.h"
#include "io/lists/image_list.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// Copies keep their file's name, with a number added where two would share one.
void name_drawings(const fs::path& folder, std::vector<DetectJob>& jobs) {
  std::set<fs::path> taken;
  for (DetectJob& job : jobs) {
    const fs::path name = job.image.filename();
    const std::string extension =
        has_image_extension(name.string()) && lower_case(name.extension().string()) != ".pbm"
            ? name.extension().string()
            : ".png";
    job.drawing = folder / (name.stem().string() + extension);
    for (int number = 2; !taken.insert(job.drawing).second; ++number) {
      job.drawing = folder / fmt::format("{}-{}{}", name.stem().string(), number, extension);
    }
  }
}

void place_drawings(const DetectArguments& arguments, std::vector<DetectJob>& jobs) {
  const fs::path& target = arguments.draw;
  const bool names_file = has_image_extension(target.filename().string()) && !fs::is_directory(target);
  if (!names_file && target.has_extension() && !fs::exists(target)) {
    throw Error(target, "this names no picture format that can be written",
                "end it with .png or .jpg, or with / for a folder");
  }
  if (names_file && jobs.size() > 1) {
    throw Error(target, fmt::format("one picture cannot show {} images", jobs.size()),
                "give --draw a folder");
  }
  if (names_file) {
    jobs[0].drawing = target;
  } else {
    name_drawings(target, jobs);
  }
  InputGuard inputs;
  inputs.add(arguments.mask);
  for (const DetectJob& job : jobs) inputs.add(job.image);
  for (const DetectJob& job : jobs) inputs.check(job.drawing);
  if (!names_file) create_folders(target);
  check_writable(jobs[0].drawing);
}

}  // namespace

std::vector<DetectJob> list_jobs(const DetectArguments& arguments) {
  std::vector<DetectJob> jobs;
  for (const fs::path& input : arguments.inputs) {
    if (!is_folder(input)) {
      jobs.push_back({input});
      continue;
    }
    const std::vector<fs::path> images = list_images(input);
    if (images.empty())
      throw Error(input, "this folder holds no images",
                  "name a folder of JPEG, PNG, BMP, PNM, TIFF or WebP files");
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
