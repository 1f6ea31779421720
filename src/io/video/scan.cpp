#include <utility>

#include "base/parallel.h"
#include "haarrier/batch.h"
#include "io/check_region.h"
#include "io/file.h"

namespace haarrier {
namespace {

constexpr int kMostHeldBack = 10;

}  // namespace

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
