#pragma once
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "io/video/yuv.h"

namespace haarrier {

/// What ffmpeg says at `-loglevel level+info` with the filter showinfo. This spares a run of ffprobe, which
/// would double the wait for the first frame and could not share a stream.
class FfmpegLog {
 public:
  void add(std::string_view text);

  Size size;  ///< Of the first frame; ffmpeg scales the others to it.
  double frame_rate = 0;
  double pixel_aspect = 1;
  YuvCoding coding;
  bool has_end = false;                     ///< The source states its length, as a file does.
  std::deque<std::optional<double>> times;  ///< Of the frames announced and not yet taken.
  int64_t frames = 0;

  std::string first_error;
  std::string last_error;
  std::string damage;        ///< The last sign that data is missing or broken ...
  int64_t damage_frame = 0;  ///< ... and the number of frames before it.
  bool broke_off = false;

 private:
  void read_line(std::string_view line);
  void read_frame(std::string_view line);
  void read_complaint(std::string_view message, bool is_error);

  std::string partial_;
  double time_base_ = 0;
  bool is_yuv_ = false;
};

}  // namespace haarrier
