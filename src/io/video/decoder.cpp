#include "io/video/decoder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "haarrier/error.h"
#include "image/color.h"
#include "io/file.h"

namespace haarrier {
namespace {

constexpr int kLongestSide = 32768;
// Damage earlier than this before a stream's end was a glitch that it got over.
constexpr int kLastFrames = 8;
// Between the two processes, which then take turns less often.
constexpr int kBufferBytes = 1 << 20;

void check(const VideoOptions& options, SourceKind kind) {
  const auto [width, height] = options.frame_size;
  if (kind == SourceKind::raw && (std::min(width, height) <= 0 || std::max(width, height) > kLongestSide)) {
    throw Error("", fmt::format("raw frames need a size, from 1 to {} a side", kLongestSide),
                "give the frame size, such as 640x480");
  }
  if (!(options.frame_rate >= 0 && options.frame_rate <= 1e6))
    throw Error("", fmt::format("the frame rate is {}", options.frame_rate), "try 30");
  if (!(options.timeout >= 0)) throw Error("", fmt::format("the timeout is {}", options.timeout), "try 10");
}

}  // namespace

Decoder::Decoder(const std::string& source, const VideoOptions& options)
    : kind_(kind_of_source(source)), options_(options), info_{without_secrets(source)} {
  naming_file(info_.name, [&] {
    check(options, kind_);
    if (kind_ != SourceKind::raw) return start_ffmpeg(source);
    pixels_ = Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!pixels_) throw Error("", "standard input is closed", "pipe raw grey frames into it");
#ifdef F_SETPIPE_SZ
    fcntl(pixels_.number(), F_SETPIPE_SZ, kBufferBytes);
#endif
  });
}

void Decoder::start_ffmpeg(const std::string& source) {
  layout_ = options_.decoding == GrayDecoding::exact ? Layout::rgb
            : options_.color                         ? Layout::yuv420
                                                     : Layout::gray;
  const char* format = layout_ == Layout::rgb ? "rgb24" : layout_ == Layout::yuv420 ? "yuvj420p" : "gray";
  std::vector<std::string> words = {"AV_LOG_FORCE_NOCOLOR=1", "ffmpeg",   "-nostdin",
                                    "-hide_banner",           "-nostats", "-loglevel",
                                    "repeat+level+info"};
  for (std::string& word : input_arguments(source, options_)) words.push_back(std::move(word));
  // The true times come through the log; those after it only keep the muxer content.
  std::string filters = "showinfo=checksum=0,setpts=N/TB";
  // Told that the range stays as it is, ffmpeg only copies the planes. Depth is reduced in a step of its own,
  // so that the grey is the same with and without colour.
  if (layout_ != Layout::rgb) {
    filters +=
        fmt::format(",{0},format=yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p|gray,{0},format={1}",
                    "scale=in_range=full:out_range=full", format);
  }
  words.insert(words.end(), {"-an", "-sn", "-dn", "-vf", filters, "-vsync", "passthrough", "-pix_fmt", format,
                             "-threads", "1", "-f", "rawvideo", "-avioflags", "direct", "pipe:1"});
  Pipe output;
  Pipe errors;
  setsockopt(output.writing.number(), SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof kBufferBytes);
  ffmpeg_.emplace(words, -1, output.writing.number(), errors.writing.number());
  pixels_ = std::move(output.reading);
  messages_ = std::move(errors.reading);
  fcntl(messages_.number(), F_SETFL, O_NONBLOCK);
}

VideoInfo Decoder::open() {
  if (kind_ == SourceKind::raw) {
    info_.size = options_.frame_size;
    if (options_.frame_rate > 0) info_.frame_rate = options_.frame_rate;
    info_.live = options_.live.value_or(false);
    return info_;
  }
  if (!wait_for_pixels()) return info_;
  if (log_.size.width <= 0 || log_.size.height <= 0) {
    // Pixels that were not announced would leave ffmpeg waiting for us.
    pixels_ = Descriptor();
    check_end();
  }
  info_.size = log_.size;
  // A stream that does not know its rate gives that of its clock.
  if (log_.frame_rate > 0 && log_.frame_rate < 1000) info_.frame_rate = log_.frame_rate;
  info_.pixel_aspect = log_.pixel_aspect;
  info_.live = options_.live.value_or(is_stream());
  info_.is_recording = !is_stream() && !info_.live;
  return info_;
}

// A frame is announced before it is written, so the log is up to date whenever there are pixels.
bool Decoder::wait_for_pixels() {
  const bool may_stall = options_.timeout > 0 && (kind_ == SourceKind::url || kind_ == SourceKind::camera);
  for (const Stopwatch waited;;) {
    pollfd events[] = {
        {interruption_.reading.number(), POLLIN}, {messages_.number(), POLLIN}, {pixels_.number(), POLLIN}};
    poll(events, std::size(events), may_stall ? 100 : -1);
    if (events[0].revents) return false;
    if (events[1].revents || events[2].revents) read_log();
    if (events[2].revents) return true;
    if (may_stall && waited.seconds() > options_.timeout) {
      throw Error(info_.name,
                  frames_ == 0 ? fmt::format("no frame came within {} s", options_.timeout)
                               : fmt::format("the stream stalled after {} frames: none came for {} s",
                                             frames_, options_.timeout),
                  "check the source and the network, or allow a longer timeout");
    }
  }
}

void Decoder::read_log() {
  char text[4096];
  while (messages_) {
    const ssize_t count = ::read(messages_.number(), text, sizeof text);
    if (count < 0) return;
    if (count == 0) messages_ = Descriptor();
    log_.add({text, static_cast<size_t>(count)});
  }
}

bool Decoder::fill(std::vector<uint8_t>& bytes, size_t count) {
  bytes.resize(count);
  for (size_t filled = 0; filled < count;) {
    if (!wait_for_pixels()) return false;
    const ssize_t got = ::read(pixels_.number(), bytes.data() + filled, count - filled);
    if (got < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (got <= 0) {
      stray_bytes_ = filled;
      check_end();
      return false;
    }
    filled += got;
  }
  return true;
}

bool Decoder::read(Frame& frame) {
  const auto [width, height] = info_.size;
  const size_t area = static_cast<size_t>(width) * height;
  if (area == 0) return false;
  const auto shape = [&](auto& image) {
    if (image.size() != info_.size) image = std::decay_t<decltype(image)>(info_.size);
  };
  shape(frame.gray);
  if (options_.color) {
    shape(frame.color);
  } else {
    frame.color = {};
  }
  if (layout_ == Layout::rgb) {
    std::vector<uint8_t>& rgb = options_.color ? frame.color.pixels : planes_;
    if (!fill(rgb, 3 * area)) return false;
    rgb_to_gray(rgb.data(), area, frame.gray.pixels.data());
  } else if (layout_ == Layout::yuv420) {
    if (!fill(planes_, area + 2 * static_cast<size_t>((width + 1) / 2) * ((height + 1) / 2))) return false;
    std::copy_n(planes_.begin(), area, frame.gray.pixels.begin());
    stretch_luma(log_.coding, frame.gray);
    yuv420_to_rgb(frame.gray, &planes_[area], log_.coding, frame.color);
  } else {
    if (!fill(frame.gray.pixels, area)) return false;
    stretch_luma(log_.coding, frame.gray);
    if (options_.color) frame.color = to_rgb(frame.gray);
  }
  frame.time = std::rint(take_time() * 1e6) / 1e6;
  frame.number = frames_++;
  return true;
}

double Decoder::take_time() {
  std::optional<double> stamp;
  if (!log_.times.empty()) {
    stamp = log_.times.front();
    log_.times.pop_front();
  } else if (kind_ == SourceKind::raw && info_.live) {
    stamp = clock_.seconds();
  }
  const double in_step = frames_ == 0 ? 0 : last_time_ + 1 / info_.frame_rate;
  if (stamp && (frames_ == 0 || *stamp - origin_ < last_time_)) origin_ = *stamp - in_step;
  return last_time_ = stamp ? *stamp - origin_ : in_step;
}

void Decoder::check_end() {
  if (!ffmpeg_) {
    if (stray_bytes_ == 0 && frames_ > 0) return;
    throw Error(info_.name,
                fmt::format("the input ends after {} whole frames of {}x{} and {} more bytes", frames_,
                            info_.size.width, info_.size.height, stray_bytes_),
                "check the frame size; frames are 8-bit grey, as from ffmpeg -f rawvideo -pix_fmt gray");
  }
  if (messages_) fcntl(messages_.number(), F_SETFL, 0);
  while (messages_) read_log();
  const int status = ffmpeg_->wait();
  const bool damaged =
      !log_.damage.empty() && (!is_stream() || log_.broke_off || log_.damage_frame + kLastFrames >= frames_);
  if (frames_ > 0 && status == 0 && stray_bytes_ == 0 && !damaged) return;

  std::string reason = frames_ == 0 ? log_.first_error : damaged ? log_.damage : log_.last_error;
  if (reason.empty() || status > 128) reason = fmt::format("ffmpeg ended with status {}", status);
  if (frames_ == 0) {
    throw Error(info_.name, fmt::format("no video could be read ({})", reason),
                kind_ == SourceKind::file ? "check that it is a whole video, which ffplay can play"
                                          : "check that the source is running, and that you may use it");
  }
  if (is_stream()) {
    throw Error(info_.name, fmt::format("the stream broke off after {} frames ({})", frames_, reason),
                "check the source and the network; the results so far stand");
  }
  throw Error(info_.name,
              fmt::format("the video is cut off or damaged: {} frames were read ({})", frames_, reason),
              "fetch a whole copy; the results so far stand");
}

}  // namespace haarrier
