// The modes of createsamples that write or show a .vec.
#include <fmt/format.h>

#include <cmath>

#include "cli/tools/sample_job.h"
#include "haarrier/image_file.h"
#include "image/contact_sheet.h"
#include "io/text.h"
#include "io/vec.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kLongestSheetSide = 4096;

void write_sheet(const SampleJob& job, std::span<const GrayImage> samples) {
  const Size size = samples[0].size();
  const auto columns = static_cast<int>(std::min<double>(
      std::ceil(std::sqrt(1.0 * samples.size() * size.height / size.width)), samples.size()));
  const double scale = std::min(job.scale, kLongestSheetSide / columns / size.width);
  const Size tile{std::max(static_cast<int>(scale * size.width), 1),
                  std::max(static_cast<int>(scale * size.height), 1)};
  job.prepare_output(job.sheet);
  write_image(job.sheet, contact_sheet(samples, tile, columns, /*gap=*/2));
  print_note(fmt::format("{} shows {}", job.sheet, counted(samples.size(), "sample")));
}

void save(SampleJob& job, std::span<const GrayImage> samples) {
  write_vec(job.vec, samples);
  job.guard.add(job.vec);
  if (job.wants_sheet) write_sheet(job, samples);
}

// Appends a file's samples, up to `most` in all.
void take_samples(const VecFile& vec, Size size, size_t most, std::vector<GrayImage>& samples) {
  for (size_t i = 0; i < vec.count() && samples.size() < most; ++i)
    std::copy_n(vec.sample(i, size).pixels, vec.area, samples.emplace_back(size).pixels.begin());
}

// The flags' size if it fits; otherwise, as the original guesses, the nearest to a square.
Size size_of(const SampleJob& job, const VecFile& vec) {
  if (job.options.window.width * job.options.window.height == vec.area) return job.options.window;
  const auto width = static_cast<int>(std::sqrt(vec.area));
  const Size size = vec.window(vec.area % width == 0 ? Size{width, vec.area / width} : job.options.window);
  print_note(fmt::format("-w and -h do not fit {}; its samples are taken to be {}x{}", job.vec, size.width,
                         size.height));
  return size;
}

std::vector<fs::path> files_to_merge(const SampleJob& job) {
  std::vector<fs::path> files;
  for (const std::string& path : job.merged) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    std::set<fs::path> sorted;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (entry.path().extension() == ".vec") sorted.insert(entry.path());
    }
    files.insert(files.end(), sorted.begin(), sorted.end());
  }
  if (files.empty())
    throw WrongCall("-merge names no .vec file", "follow it with files, or folders that hold some");
  return files;
}

}  // namespace

void distort_to_vec(SampleJob& job) {
  print_result("Create training samples from single image applying distortions...\n");
  const Cutout object = job.read_object();
  const Dataset backgrounds = job.bg.empty() ? Dataset{} : job.guarded(job.bg, read_backgrounds(job.bg));
  job.prepare_output(job.vec);
  save(job, distorted_samples(object, backgrounds, job.options));
  print_result("Done\n");
}

void crop_to_vec(SampleJob& job) {
  print_result("Create training samples from images collection...\n");
  const Dataset dataset = job.guarded(job.info, read_dataset(job.info));
  job.prepare_output(job.vec);
  const std::vector<GrayImage> samples = crop_samples(dataset, job.options);
  if (samples.empty()) throw Error(job.info, "has no boxes", "write lines such as \"cat.jpg 1 20 10 40 40\"");
  size_t boxes = 0;
  for (const AnnotatedImage& image : dataset.images) {
    for (const Box& box : image.boxes) {
      const bool overhangs =
          box.x < 0 || box.y < 0 || box.right() > image.size.width || box.bottom() > image.size.height;
      if (boxes++ < samples.size() && overhangs)
        print_note(image.origin + ": a box overhangs its image, and was clipped");
    }
  }
  if (boxes > samples.size())
    print_note(fmt::format("{} has {} boxes; raise -num to use them all", job.info, boxes));
  save(job, samples);
  print_result(fmt::format("Done. Created {} samples\n", samples.size()));
}

void view_vec(SampleJob& job) {
  print_result("View samples from vec file (press ESC to exit)...\n");
  job.guard.add(job.vec);
  const VecFile vec = read_vec(job.vec);
  std::vector<GrayImage> samples;
  take_samples(vec, size_of(job, vec), job.options.count, samples);
  if (samples.size() < vec.count())
    print_note(fmt::format("{} has {} samples; raise -num to see them all", job.vec, vec.count()));
  write_sheet(job, samples);
  print_result("Done\n");
}

void merge_vecs(SampleJob& job) {
  const std::vector<fs::path> files = files_to_merge(job);
  for (const fs::path& file : files) job.guard.add(file);
  job.prepare_output(job.vec);
  std::vector<GrayImage> samples;
  for (const fs::path& file : files) {
    const VecFile vec = read_vec(file);
    if (!samples.empty() && std::ssize(samples[0].pixels) != vec.area) {
      throw Error(file,
                  fmt::format("its samples have {} pixels, but those of {} have {}", vec.area,
                              files[0].native(), samples[0].pixels.size()),
                  "make all the files with the same -w and -h");
    }
    const Size size = !samples.empty()  ? samples[0].size()
                      : job.wants_sheet ? size_of(job, vec)
                                        : Size{vec.area, 1};
    take_samples(vec, size, job.has_count ? job.options.count : SIZE_MAX, samples);
  }
  save(job, samples);
  print_result(fmt::format("Done. Created {} samples\n", samples.size()));
}

}  // namespace haarrier::cli
