#include "io/video/ffmpeg_log.h"

#include <algorithm>

#include "io/text.h"

namespace haarrier {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::string_view after(std::string_view line, std::string_view key) {
  const size_t at = line.find(key);
  return at == kNowhere ? "" : trim(line.substr(at + key.size()));
}

std::string_view field(std::string_view line, std::string_view key) {
  line = after(line, key);
  return line.substr(0, line.find_first_of(" ,"));
}

// Two numbers, as in "30/1" or "640x480"; zeros if it is anything else.
std::pair<double, double> pair_in(std::string_view word) {
  const size_t middle = word.find_first_of("/x");
  if (middle == kNowhere) return {};
  return {parse_decimal(word.substr(0, middle)).value_or(0),
          parse_decimal(word.substr(middle + 1)).value_or(0)};
}

double ratio_in(std::string_view word, double otherwise) {
  const auto [above, below] = pair_in(word);
  return above > 0 && below > 0 ? above / below : otherwise;
}

}  // namespace

void FfmpegLog::add(std::string_view text) {
  for (size_t end = text.find('\n'); end != kNowhere; end = text.find('\n')) {
    read_line(partial_.append(text.substr(0, end)));
    partial_.clear();
    text.remove_prefix(end + 1);
  }
  partial_ += text;
}

void FfmpegLog::read_line(std::string_view line) {
  if (line.starts_with("[Parsed_showinfo")) {
    if (mentions(line, "] n:")) read_frame(line);
    if (mentions(line, "color_space:bt709")) coding.is_bt709 = is_yuv_;
    if (mentions(line, "color_range:pc")) coding.is_limited = false;
    if (mentions(line, "config in time_base:")) {
      time_base_ = ratio_in(field(line, "time_base:"), 0);
      frame_rate = ratio_in(field(line, "frame_rate:"), 0);
    }
    // A decoder's thread may speak in the middle of this line.
    read_complaint(after(line, " type:"), false);
  } else if (line.starts_with("[info]")) {
    if (line.starts_with("[info]   Duration:")) has_end = !mentions(line, "N/A");
  } else {
    for (const std::string_view level : {"[warning] ", "[error] ", "[fatal] "}) {
      if (mentions(line, level)) read_complaint(after(line, level), level != "[warning] ");
    }
  }
}

void FfmpegLog::read_frame(std::string_view line) {
  const std::optional<double> ticks = parse_decimal(field(line, " pts:"));
  times.push_back(ticks && time_base_ > 0 ? std::optional(*ticks * time_base_) : std::nullopt);
  if (frames++ > 0) return;
  const std::string_view format = field(line, " fmt:");
  is_yuv_ = mentions_any(format, {"yu", "uy", "yv", "nv", "p01", "p21"});
  coding.is_limited = is_yuv_ && !format.starts_with("yuvj");
  const auto [width, height] = pair_in(field(line, " s:"));
  const auto side = [](double length) { return static_cast<int>(std::clamp(length, 0.0, 1e9)); };
  size = {side(width), side(height)};
  pixel_aspect = ratio_in(field(line, " sar:"), 1);
}

void FfmpegLog::read_complaint(std::string_view message, bool is_error) {
  // What comes before a colon is often the source, password and all.
  const size_t colon = message.rfind(": ");
  const std::string_view reason = colon == kNowhere ? message : message.substr(colon + 2);
  const std::string_view shown = mentions(reason, "://") ? "the connection failed" : reason;
  const bool is_final = mentions_any(reason, {"prematurely", "partial file", "Input/output error",
                                              "Connection reset", "timed out", "No such device"});
  // A healthy recording may begin between key frames, which upsets the decoder for a while.
  if (is_final || mentions_any(reason, {"Packet corrupt", "corrupt input packet", "Truncat"}) ||
      (frames > 0 &&
       mentions_any(message, {"corrupt decoded frame", "rror while decoding", "Invalid data found"}))) {
    damage = shown;
    damage_frame = frames;
    broke_off |= is_final;
  }
  if (!is_error) return;
  last_error = shown;
  if (first_error.empty()) first_error = shown;
}

}  // namespace haarrier
