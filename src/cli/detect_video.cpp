#include "cli/detect_video.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "base/stopwatch.h"
#include "cli/console.h"
#include "haarrier/draw.h"
#include "io/listed_image.h"

namespace haarrier::cli {
namespace {

std::atomic<int> caught_signal;

// While it lives, signals that would end the process are only noted.
class SignalCatcher {
 public:
  SignalCatcher() {
    caught_signal = 0;
    for (size_t i = 0; i < kSignals.size(); ++i) {
      struct sigaction noting {};
      noting.sa_handler = [](int number) { caught_signal = number; };
      noting.sa_flags = SA_RESTART;
      sigaction(kSignals[i], nullptr, &before_[i]);
      if (before_[i].sa_handler != SIG_IGN || kSignals[i] == SIGPIPE)
        sigaction(kSignals[i], &noting, nullptr);
    }
  }
  SignalCatcher(const SignalCatcher&) = delete;
  ~SignalCatcher() {
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
  }

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  std::array<struct sigaction, kSignals.size()> before_{};
};

// One video's way from its source to the results, the marked copy and the window.
class VideoJob {
 public:
  VideoJob(const DetectRun& run, const DetectJob& job) : run_(run), job_(job) {}

  VideoOutcome run() {
    try {
      scan();
    } catch (const Error& error) {
      // A closed pipe is no fault. Nor is half a frame, if Ctrl-C also ended the program that feeds us.
      if (caught_signal != SIGPIPE && (caught_signal == 0 || job_.source != "-")) report(error);
    }
    window_.reset();
    try {
      if (writer_ && !is_abandoned()) writer_->finish();
    } catch (const Error& error) {
      report(error);
    }
    outcome_.stopped |= caught_signal != 0;
    if (!outcome_.stopped && !outcome_.failed && info_.live)
      print_message(fmt::format("{}: the stream ended after {} frames; its sender finished or died\n",
                                info_.name, frames_));
    if (scanned_ < frames_ && caught_signal != SIGPIPE)
      print_message(fmt::format("{}: {} of {} frames were dropped, to keep up\n", info_.name,
                                frames_ - scanned_, frames_));
    return outcome_;
  }

  // A signal is how a camera's run ends, but it leaves a file's unfinished.
  bool is_abandoned() const { return caught_signal != 0 && (info_.is_recording || scanned_ == 0); }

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
    options.should_stop = [] { return caught_signal != 0; };
    VideoScan video(run_.search, VideoReader(job_.source, options),
                    arguments.track ? std::optional(arguments.tracking) : std::nullopt);
    info_ = video.info();
    for (FrameResult result; !outcome_.stopped && video.next(result);) {
      auto& [frame, objects] = result;
      ++scanned_;
      frames_ = frame.number + 1;
      print_result(
          format_detections(run_.style, {info_.name, info_.size, frame.number, frame.time}, objects));
      if (!options.color) continue;
      draw_objects(frame.color, objects);
      if (!job_.drawing.empty()) {
        if (!writer_) writer_.emplace(job_.drawing, info_);
        writer_->write(frame.color, frame.time);
      }
      if (arguments.show) show(frame);
    }
  }

  void show(const Frame& frame) {
    if (!window_) window_.emplace(info_);
    // A file plays at its own speed. After a delay it goes on from there, and does not rush to catch up.
    const double early = frame.time - clock_.seconds() + delay_;
    if (early < 0) delay_ -= early;
    if (info_.is_recording) std::this_thread::sleep_for(std::chrono::duration<double>(std::min(early, 1.0)));
    outcome_.stopped = !window_->show(frame.color);
  }

  const DetectRun& run_;
  const DetectJob& job_;
  VideoInfo info_;
  std::optional<VideoWriter> writer_;
  std::optional<VideoWindow> window_;
  Stopwatch clock_;
  double delay_ = 0;
  int64_t frames_ = 0;
  int64_t scanned_ = 0;
  VideoOutcome outcome_;
};

}  // namespace

VideoOutcome scan_video(const DetectRun& run, const DetectJob& job) {
  VideoOutcome outcome;
  bool abandoned = false;
  {
    const SignalCatcher catcher;
    VideoJob video(run, job);
    outcome = video.run();
    abandoned = video.is_abandoned();
  }
  if (abandoned || caught_signal == SIGPIPE) std::raise(caught_signal);
  return outcome;
}

void show_image(const std::filesystem::path& path, std::span<const DetectedObject> objects) {
  RgbImage picture = read_rgb(path);
  draw_objects(picture, objects);
  // ffplay notices that its window was closed only between frames.
  for (VideoWindow window({path, picture.size()}); window.show(picture);)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace haarrier::cli
