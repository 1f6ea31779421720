// The mode of createsamples that pastes the object into whole backgrounds.
#include <fmt/format.h>

#include "base/check_all.h"
#include "cli/console.h"
#include "cli/tools/sample_job.h"
#include "haarrier/image_file.h"
#include "io/file.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// -pngoutput's objects take this share of their image, and their boxes have this margin.
constexpr double kPngShare = 0.3;
constexpr int kPngMargin = 5;

void write_pascal_annotation(const fs::path& file, const fs::path& image, const Rect& box) {
  write_file(file, fmt::format("Image filename : \"{}\"\nBounding box for object 1 \"PASperson\" (Xmin, "
                               "Ymin) - (Xmax, Ymax) : ({}, {}) - ({}, {})\n",
                               image.native(), box.x - kPngMargin, box.y - kPngMargin,
                               box.right() + kPngMargin, box.bottom() + kPngMargin));
}

}  // namespace

void make_test_images(SampleJob& job) {
  print_result("Create test samples from single image applying distortions...\n");
  // Tutorials for OpenCV 3, which ignored this flag, follow it with a word and go on to use the info file.
  const bool is_png = job.wants_png && job.after_pngoutput.empty();
  if (!job.after_pngoutput.empty())
    print_note("-pngoutput " + job.after_pngoutput[0] +
               " is ignored, as by OpenCV 3; for PNG files give -pngoutput alone");
  const Cutout object = job.read_object();
  const Dataset backgrounds = job.guarded(job.bg, read_backgrounds(job.bg));
  const std::vector<TestScene> scenes =
      plan_test_scenes(backgrounds, job.most_scale < 0 ? std::nullopt : std::optional(job.most_scale),
                       is_png ? std::optional(kPngShare) : std::nullopt, job.options);
  if (scenes.empty())
    throw Error(job.bg, "no background has room for the object",
                "lower -w and -h, give a -maxscale of 1 or more, or use larger backgrounds");
  if (std::ssize(scenes) < job.options.count)
    print_note(fmt::format("making {} images, one on each background that is large enough", scenes.size()));

  const fs::path folder = fs::path(job.info).parent_path();
  const fs::path folder_name = fs::absolute(job.info).lexically_normal().parent_path().filename();
  const auto file_of = [&](const TestScene& scene, const char* subfolder, const char* extension) {
    const Rect& box = scene.box;
    return fs::path(is_png ? subfolder : "") / fmt::format("{:04}_{:04}_{:04}_{:04}_{:04}{}", scene.number,
                                                           box.x, box.y, box.width, box.height, extension);
  };
  const auto image_of = [&](const TestScene& scene) {
    return file_of(scene, "pos", is_png ? ".png" : ".jpg");
  };
  const auto annotation_of = [&](const TestScene& scene) { return file_of(scene, "annotations", ".txt"); };
  job.prepare_output(job.info);
  std::string list;
  for (const TestScene& scene : scenes) {
    job.prepare_output(folder / image_of(scene));
    if (is_png) job.prepare_output(folder / annotation_of(scene));
    const Rect& box = scene.box;
    list += is_png ? (folder_name / annotation_of(scene)).native() + '\n'
                   : fmt::format("{} 1 {} {} {} {}\n", image_of(scene).native(), box.x, box.y, box.width,
                                 box.height);
  }
  parallel_check_all(scenes.size(), job.options.threads, [&](size_t i) {
    const TestScene& scene = scenes[i];
    write_image(folder / image_of(scene), draw_test_scene(object, scene, job.options));
    if (is_png)
      write_pascal_annotation(folder / annotation_of(scene), folder_name / image_of(scene), scene.box);
  });
  write_file(job.info, list);
  print_result("Done\n");
}

}  // namespace haarrier::cli
