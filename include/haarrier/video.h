#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "haarrier/image_file.h"

// Video goes through the programs ffmpeg and ffplay, which must be on the PATH. Nothing is linked.
namespace haarrier {

struct VideoOptions {
  bool color = false;  ///< Also fills Frame::color. The grey does not depend on it.
  /// `fast` takes the video's own luminance. `exact` goes through colour, as a user of cv::VideoCapture does.
  GrayDecoding decoding = GrayDecoding::fast;
  Size frame_size;        ///< That of raw frames, or the one to ask of a camera.
  double frame_rate = 0;  ///< The same, in frames a second. Raw frames count as 30 without it.
  /// Whether frames that are not read in time are dropped. Unset, cameras and endless streams are live.
  std::optional<bool> live;
  double timeout = 10;  ///< Seconds without a frame after which a camera or URL counts as dead; 0 is never.
  /// Asked on the caller's thread, for each frame and 20 times a second while it waits. True ends the video.
  std::function<bool()> should_stop;
};

struct VideoInfo {
  std::string name;  ///< The source, without any password.
  Size size;         ///< Upright. Empty if the video was stopped before its first frame.
  double frame_rate = 30;
  double pixel_aspect = 1;    ///< A pixel's width over its height.
  bool live = false;          ///< Late frames are dropped.
  bool is_recording = false;  ///< A file, here or on a server: nobody waits for each frame's results.
};

struct Frame {
  int64_t number = 0;  ///< From 0. Dropped frames count.
  double time = 0;     ///< Seconds since the first frame, by the video's own clock.
  GrayImage gray;
  RgbImage color;
};

/// Whether `source` is for a VideoReader rather than read_gray: a URL, "camera:N", "-", or a file that is no
/// picture and is named or starts like a video.
bool is_video_source(const std::string& source);

/// Decodes ahead on a thread of its own.
class VideoReader {
 public:
  /// `source` is a file, a URL, "camera:0", or "-" for raw grey frames on standard input. Waits for the
  /// video to begin, and throws Error if it does not.
  explicit VideoReader(const std::string& source, VideoOptions options = {});
  VideoReader(VideoReader&&) noexcept;
  VideoReader& operator=(VideoReader&&) noexcept;
  ~VideoReader();

  const VideoInfo& info() const;

  /// Waits for the next frame, or takes a live source's newest, and reuses the memory of `frame`. False at
  /// the end. If the video is cut off or the stream dies, it throws Error once, after the last good frame.
  bool read(Frame& frame);
  /// Whether a frame is waiting.
  bool ready() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Whether the name ends in .mp4, .m4v, .mov, .mkv, .webm, .avi or .gif.
bool is_writable_video(const std::filesystem::path& path);

/// Writes a video without sound, in the format that the extension names. An odd side grows by a pixel.
class VideoWriter {
 public:
  /// Takes the size, frame rate and pixel aspect from `like`.
  VideoWriter(const std::filesystem::path& path, const VideoInfo& like);
  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;
  /// Without finish(), `path` stays as it was.
  ~VideoWriter();

  /// `time` is in seconds, and keeps the pace of a video with gaps. Without it, one frame follows another.
  void write(const RgbImage& image, std::optional<double> time = {});
  /// Completes the file and puts it in its place. If no frame was written, there is no file.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// A window on the screen, for as long as this lives.
class VideoWindow {
 public:
  /// Takes the title, size and pixel aspect from `like`.
  explicit VideoWindow(const VideoInfo& like);
  VideoWindow(VideoWindow&&) noexcept;
  VideoWindow& operator=(VideoWindow&&) noexcept;
  ~VideoWindow();

  /// Shows the image at once. False if the user has closed the window.
  bool show(const RgbImage& image);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace haarrier
