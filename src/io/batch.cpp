#include "haarrier/batch.h"

#include <map>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "haarrier/draw.h"
#include "io/check_region.h"
#include "io/file.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

FileResult run_job(const ObjectSearch& search, const FileJob& job) {
  FileResult result;
  try {
    const GrayImage image = read_gray(job.image, decoding_for(search.options));
    naming_file(job.image.string(), [&] {
      check_region(search.options, image.size());
      result.objects = search.find(image);
    });
    result.size = image.size();
    if (job.drawing.empty()) return result;
    RgbImage picture = read_rgb(job.image);
    draw_objects(picture, result.objects);
    write_image(job.drawing, picture);
  } catch (const Error& error) {
    result.error = error;
  }
  return result;
}

}  // namespace

void detect_files(const ObjectSearch& search, std::span<const FileJob> jobs,
                  const std::function<void(size_t, FileResult)>& deliver) {
  search.options.validate();
  std::mutex mutex;
  std::map<size_t, FileResult> early;
  size_t next = 0;
  // A thread for each image, so that decoding is shared too. Threads that run out help with the last ones.
  parallel_for(jobs.size(), search.options.threads, [&](size_t i) {
    FileResult result = run_job(search, jobs[i]);
    const std::lock_guard lock(mutex);
    early.emplace(i, std::move(result));
    for (; auto ready = early.extract(next); ++next) deliver(next, std::move(ready.mapped()));
  });
}

std::vector<FileResult> detect_files(const ObjectSearch& search,
                                     std::span<const std::filesystem::path> images) {
  std::vector<FileJob> jobs;
  for (const std::filesystem::path& image : images) jobs.push_back({image});
  std::vector<FileResult> results(jobs.size());
  detect_files(search, jobs, [&](size_t i, FileResult result) { results[i] = std::move(result); });
  return results;
}

}  // namespace haarrier
