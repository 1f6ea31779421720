#include <fmt/format.h>

#include <cmath>

#include "haarrier/video.h"
#include "io/draft.h"
#include "io/file.h"
#include "io/text.h"
#include "io/video/child.h"
#include "io/video/matroska.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

// For fixed words only: a name may hold blanks.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  while (!line.empty()) words.emplace_back(take_word(line));
  return words;
}

// ffmpeg's options for the format, with its default codec: H.264 where the format and the build have it.
std::string_view encoding_for(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".mp4" || extension == ".m4v") return "-preset superfast -movflags +faststart -f mp4";
  if (extension == ".mov") return "-preset superfast -movflags +faststart -f mov";
  if (extension == ".mkv") return "-preset superfast -f matroska";
  if (extension == ".webm") return "-deadline realtime -cpu-used 8 -crf 32 -b:v 0 -f webm";
  if (extension == ".avi") return "-q:v 3 -f avi";
  return extension == ".gif" ? "-f gif" : "";
}

std::vector<std::string> encoder_words(const fs::path& path, const VideoInfo& like, const fs::path& draft) {
  // Players expect even sides, halved colour, and to be told how it was made. A GIF gets a palette a frame.
  const std::string pixels =
      encoding_for(path) == "-f gif"
          ? "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"
          : fmt::format("format=yuv420p,setsar={}:max=1000 -colorspace smpte170m -color_range tv",
                        like.pixel_aspect);
  const bool is_odd = like.size.width % 2 != 0 || like.size.height % 2 != 0;
  const std::string line = fmt::format(
      "ffmpeg -nostdin -loglevel error -probesize 32 -f matroska -i pipe:0 -vsync vfr -vf {}{} {} -y",
      is_odd ? "pad=ceil(iw/2)*2:ceil(ih/2)*2," : "", pixels, encoding_for(path));
  std::vector<std::string> words = words_of(line);
  words.push_back("file:" + draft.string());
  return words;
}

void check_format(const VideoInfo& like) {
  if (std::min(like.size.width, like.size.height) > 0 && like.frame_rate > 0 && like.frame_rate <= 1e6 &&
      like.pixel_aspect > 0)
    return;
  throw Error("",
              fmt::format("no video has {}x{} pixels of aspect {} at {} frames a second", like.size.width,
                          like.size.height, like.pixel_aspect, like.frame_rate),
              "give a positive size, aspect and rate");
}

void check_size(const RgbImage& image, Size size) {
  if (image.size() == size) return;
  throw Error("",
              fmt::format("this frame is {}x{}, but the video is {}x{}", image.width, image.height,
                          size.width, size.height),
              "give colour frames of one size");
}

}  // namespace

bool is_writable_video(const fs::path& path) { return !encoding_for(path).empty(); }

class VideoWriter::State {
 public:
  State(const fs::path& path, const VideoInfo& like) : path_(path), like_(like) {
    check_format(like);
    std::error_code missing;
    if (!is_writable_video(path) || fs::is_other(path, missing))
      throw Error(path, "this names no video file that can be written", "end it with .mp4, .mkv or .webm");
    check_writable(path);
    draft_.emplace(path, /*needs_name=*/true);
    encoder_.emplace(encoder_words(path, like, draft_->name()));
  }

  void write(const RgbImage& image, std::optional<double> time) {
    if (!encoder_) throw Error(path_, "this video is finished", "write every frame first");
    check_size(image, like_.size);
    if (next_slot_ == 0) {
      send(matroska_header(like_.size, like_.frame_rate));
      start_ = time.value_or(0);
    }
    // Times are put on the grid of the frame rate, which players like best.
    const double slot = std::fmax(next_slot_, time ? std::rint((*time - start_) * like_.frame_rate) : 0);
    send(matroska_frame_header(slot / like_.frame_rate, image.pixels.size()));
    send(image.pixels);
    next_slot_ = slot + 1;
  }

  void finish() {
    if (next_slot_ == 0) stop();
    if (!encoder_ || !draft_) return;
    if (const std::optional<std::string> complaint = encoder_->finish()) fail(*complaint);
    encoder_.reset();
    draft_->publish(Flush::always);
  }

 private:
  void stop() {
    encoder_.reset();
    draft_.reset();
  }

  void send(std::span<const uint8_t> bytes) {
    if (!encoder_->send(bytes)) fail(encoder_->finish().value_or("ffmpeg ended early"));
  }

  [[noreturn]] void fail(const std::string& reason) {
    stop();
    throw Error(path_, "cannot write the video: " + reason, "check the free space, or try another format");
  }

  fs::path path_;
  VideoInfo like_;
  std::optional<Draft> draft_;
  std::optional<Consumer> encoder_;  // Ends before its draft is removed.
  double start_ = 0;
  double next_slot_ = 0;
};

VideoWriter::VideoWriter(const fs::path& path, const VideoInfo& like)
    : state_(naming_file(path.string(), [&] { return std::make_unique<State>(path, like); })) {}
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const RgbImage& image, std::optional<double> time) { state_->write(image, time); }
void VideoWriter::finish() { state_->finish(); }

struct VideoWindow::State {
  State(Size frame_size, const std::vector<std::string>& words) : size(frame_size), player(words) {}

  Size size;
  Consumer player;
};

VideoWindow::VideoWindow(const VideoInfo& like) {
  check_format(like);
  // Left to choose, ffplay would play to nobody if it found no screen, and say nothing.
  const char* driver = std::getenv("SDL_VIDEODRIVER");
  if (!driver) driver = std::getenv("DISPLAY") ? "x11" : std::getenv("WAYLAND_DISPLAY") ? "wayland" : nullptr;
  if (!driver)
    throw Error("", "there is no screen to open a window on", "set DISPLAY, or write a marked video instead");
  // At this rate each frame is due as soon as it comes, so the caller sets the pace.
  std::vector<std::string> words = words_of(fmt::format(
      "ffplay -loglevel error -autoexit -noframedrop -probesize 32 -f rawvideo -pixel_format rgb24 "
      "-framerate 1000 -video_size {}x{} -vf setsar={}:max=1000 -i pipe:0 -window_title",
      like.size.width, like.size.height, like.pixel_aspect));
  words.push_back(like.name);
  words.insert(words.begin(), fmt::format("SDL_VIDEODRIVER={}", driver));
  state_ = std::make_unique<State>(like.size, words);
}

VideoWindow::VideoWindow(VideoWindow&&) noexcept = default;
VideoWindow& VideoWindow::operator=(VideoWindow&&) noexcept = default;
VideoWindow::~VideoWindow() = default;

bool VideoWindow::show(const RgbImage& image) {
  check_size(image, state_->size);
  if (state_->player.send(image.pixels)) return true;
  if (const std::optional<std::string> complaint = state_->player.finish())
    throw Error("", "cannot show the video: " + *complaint, "check that ffplay can open a window");
  return false;
}

}  // namespace haarrier
