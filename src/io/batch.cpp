#include "haarrier/batch.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "haarrier/draw.h"
#include "io/file.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

constexpr int kMostHeldBack = 10;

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
  if (tracking && info().is_recording) held_back_ = std::min(tracking->scan_interval, kMostHeldBack);
}

bool VideoScan::next(FrameResult& result) {
  while (!ended_ && results_.size() <= held_back_)
    naming_file(info().name, [&] { tracker_ ? track_frame() : scan_ready_frames(); });
  if (results_.empty()) {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return false;
  }
  spare_.push_back(std::move(result.frame));
  result = std::move(results_.front());
  results_.pop_front();
  return true;
}

bool VideoScan::read_frame() {
  Frame frame;
  if (!spare_.empty()) {
    frame = std::move(spare_.back());
    spare_.pop_back();
  }
  try {
    ended_ = !reader_.read(frame);
  } catch (const Error&) {
    ended_ = true;
    failure_ = std::current_exception();
  }
  if (!ended_) results_.push_back({std::move(frame)});
  return !ended_;
}

// Whole frames keep threads busier than the parts of one do.
void VideoScan::scan_ready_frames() {
  const size_t most = info().live ? 1 : 2 * thread_count(search_.options.threads);
  while (read_frame() && results_.size() < most && reader_.ready()) {
  }
  parallel_for(results_.size(), search_.options.threads,
               [&](size_t i) { results_[i].objects = search_.find(results_[i].frame.gray); });
}

void VideoScan::track_frame() {
  if (!tracker_ || !read_frame()) return;
  auto& [frame, objects] = results_.back();
  const int64_t skipped = frame.number - std::exchange(last_number_, frame.number) - 1;
  objects = tracker_->update(frame.gray, static_cast<int>(skipped));
  auto earlier = results_.rbegin();
  while (++earlier != results_.rend() && tracker_->look_back(earlier->frame.gray, earlier->objects)) {
  }
}

}  // namespace haarrier
