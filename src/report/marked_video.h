#pragma once
#include <span>

#include "base/stopwatch.h"
#include "haarrier/objects.h"
#include "haarrier/video.h"

namespace haarrier {

/// A video with its objects drawn in, on its way to a file, a window or both.
class MarkedVideo {
 public:
  /// `file` may be empty. Nothing is opened before the first frame.
  MarkedVideo(VideoInfo source, std::filesystem::path file, bool shows)
      : source_(std::move(source)), file_(std::move(file)), shows_(shows) {}

  /// Draws on `picture`, and passes it on. False if the user has closed the window.
  bool add(RgbImage& picture, double time, std::span<const DetectedObject> objects);
  /// Closes the window and completes the file. Without this, there is no new file.
  void finish();

 private:
  void keep_pace(double time);

  VideoInfo source_;
  std::filesystem::path file_;
  bool shows_;
  std::optional<VideoWriter> writer_;
  std::optional<VideoWindow> window_;
  Stopwatch clock_;
  double delay_ = 0;
};

/// Returns when the user closes the window. `on_wait` is called ten times a second, and may throw.
void show_picture(const RgbImage& picture, const std::string& title,
                  const std::function<void()>& on_wait = {});

}  // namespace haarrier
