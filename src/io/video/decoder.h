#pragma once
#include "base/stopwatch.h"
#include "io/video/child.h"
#include "io/video/ffmpeg_log.h"
#include "io/video/source.h"

namespace haarrier {

/// Takes frames, one at a time, from ffmpeg or from standard input.
class Decoder {
 public:
  Decoder(const std::string& source, const VideoOptions& options);

  /// Waits for the video to begin.
  VideoInfo open();
  /// False at a sound end. Throws Error at any other.
  bool read(Frame& frame);
  /// From any thread: makes those two give up, with any result.
  void interrupt() { interruption_.writing = Descriptor(); }

 private:
  enum class Layout { gray, yuv420, rgb };

  bool is_stream() const {
    return kind_ == SourceKind::camera || (kind_ == SourceKind::url && !log_.has_end);
  }
  void start_ffmpeg(const std::string& source);
  bool wait_for_pixels();
  void read_log();
  bool fill(std::vector<uint8_t>& bytes, size_t count);
  double take_time();
  void check_end();

  SourceKind kind_;
  VideoOptions options_;
  VideoInfo info_;
  Layout layout_ = Layout::gray;
  Pipe interruption_;
  Descriptor pixels_;
  Descriptor messages_;
  std::optional<Child> ffmpeg_;
  FfmpegLog log_;
  std::vector<uint8_t> planes_;
  int64_t frames_ = 0;
  size_t stray_bytes_ = 0;  ///< Of a last frame that was not whole.
  Stopwatch clock_;
  double origin_ = 0;
  double last_time_ = 0;
};

}  // namespace haarrier
