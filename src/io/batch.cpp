#include "haarrier/batch.h"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "haarrier/draw.h"
#include "io/file.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

void check_region(const DetectOptions& options, Size size) {
  if (!options.region || !intersect(*options.region, {0, 0, size.width, size.height}).empty()) return;
  throw Error("", fmt::format("the region lies outside this image, which is {}x{}", size.width, size.height),
              "a region is x,y,width,height");
}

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

VideoScan::VideoScan(ObjectSearch search, VideoReader reader, const std::optional<TrackOptions>& tracking)
    : search_(std::move(search)), reader_(std::move(reader)) {
  search_.options.validate();
  if (info().size.width > 0) naming_file(info().name, [&] { check_region(search_.options, info().size); });
  if (tracking) tracker_.emplace(search_, *tracking);
  // Whole frames keep threads busier than the parts of one do.
  const int threads = thread_count(search_.options.threads);
  batch_.resize(tracking || info().live || threads == 1 ? 1 : 2 * threads);
}

bool VideoScan::next(FrameResult& result) {
  if (taken_ == scanned_) naming_file(info().name, [&] { scan_ready_frames(); });
  if (taken_ == scanned_) return false;
  std::swap(result, batch_[taken_++]);
  return true;
}

void VideoScan::scan_ready_frames() {
  taken_ = scanned_ = 0;
  size_t count = 0;
  while (count < batch_.size() && (count == 0 || reader_.ready()) && reader_.read(batch_[count].frame))
    ++count;
  parallel_for(count, search_.options.threads, [&](size_t i) {
    auto& [frame, objects] = batch_[i];
    if (tracker_) {
      const int64_t skipped = frame.number - std::exchange(last_number_, frame.number) - 1;
      objects = tracker_->update(frame.gray, static_cast<int>(skipped));
    } else {
      objects = search_.find(frame.gray);
    }
  });
  scanned_ = count;
}

}  // namespace haarrier
