#include "cli/detect_video.h"

#include <fmt/format.h>

#include "cli/console.h"
#include "cli/signals.h"
#include "io/listed_image.h"
#include "report/marked_video.h"

namespace haarrier::cli {
namespace {

int caught_signal() { return DeferredSignals::caught(); }

// One video's way from its source to the results, the marked copy and the window.
class VideoJob {
 public:
  VideoJob(const DetectRun& run, const DetectJob& job) : run_(run), job_(job) {}

  VideoOutcome run() {
    try {
      scan();
    } catch (const Error& error) {
      // A closed pipe is no fault. Nor is half a frame, if Ctrl-C also ended the program that feeds us.
      if (caught_signal() != SIGPIPE && (caught_signal() == 0 || job_.source != "-")) report(error);
    }
    try {
      if (marked_ && !is_abandoned()) marked_->finish();
    } catch (const Error& error) {
      report(error);
    }
    outcome_.stopped |= caught_signal() != 0;
    if (!outcome_.stopped && !outcome_.failed && info_.live)
      print_message(fmt::format("{}: the stream ended after {} frames; its sender finished or died\n",
                                info_.name, frames_));
    if (scanned_ < frames_ && caught_signal() != SIGPIPE)
      print_message(fmt::format("{}: {} of {} frames were dropped, to keep up\n", info_.name,
                                frames_ - scanned_, frames_));
    return outcome_;
  }

  // A signal is how a camera's run ends, but it leaves a file's unfinished.
  bool is_abandoned() const { return caught_signal() != 0 && (info_.is_recording || scanned_ == 0); }

 private:
  void report(const Error& error) {
    print_error(error);
    outcome_.failed = true;
  }

  void scan() {
    const DetectArguments& arguments = run_.arguments;
    VideoOptions options = arguments.video;
    options.color = arguments.show || !job_.drawing.empty();
    options.decoding = decoding_for(arguments.options);
    options.should_stop = [] { return caught_signal() != 0; };
    VideoScan video(run_.search, VideoReader(job_.source, options),
                    arguments.track ? std::optional(arguments.tracking) : std::nullopt);
    info_ = video.info();
    if (options.color) marked_.emplace(info_, job_.drawing, arguments.show);
    for (FrameResult result; !outcome_.stopped && video.next(result);) {
      auto& [frame, objects] = result;
      ++scanned_;
      frames_ = frame.number + 1;
      print_result(
          format_detections(run_.style, {info_.name, info_.size, frame.number, frame.time}, objects));
      if (marked_) outcome_.stopped = !marked_->add(frame.color, frame.time, objects);
    }
  }

  const DetectRun& run_;
  const DetectJob& job_;
  VideoInfo info_;
  std::optional<MarkedVideo> marked_;
  int64_t frames_ = 0;
  int64_t scanned_ = 0;
  VideoOutcome outcome_;
};

}  // namespace

VideoOutcome scan_video(const DetectRun& run, const DetectJob& job) {
  VideoOutcome outcome;
  bool abandoned = false;
  {
    // A second Ctrl-C must not cost the recording that is being completed.
    const DeferredSignals signals({SIGINT, SIGTERM, SIGHUP, SIGPIPE}, DeferredSignals::Second::waits);
    VideoJob video(run, job);
    outcome = video.run();
    abandoned = video.is_abandoned();
  }
  if (abandoned || caught_signal() == SIGPIPE) DeferredSignals::deliver();
  return outcome;
}

}  // namespace haarrier::cli
