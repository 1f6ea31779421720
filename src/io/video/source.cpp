#include "io/video/source.h"

#include <fmt/format.h>

#include "haarrier/error.h"
#include "io/file.h"
#include "io/image/folder.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view kCamera = "camera:";
constexpr size_t kNowhere = std::string::npos;

bool has_video_extension(const fs::path& path) {
  return is_one_of(lower_case(path.extension().native()),
                   {".264",  ".265",  ".3g2",  ".3gp",  ".asf",  ".avi",  ".dav",  ".dv",   ".f4v", ".flv",
                    ".gif",  ".h264", ".h265", ".hevc", ".ivf",  ".m2ts", ".m2v",  ".m3u8", ".m4v", ".mjpeg",
                    ".mjpg", ".mkv",  ".mov",  ".mp4",  ".mpeg", ".mpg",  ".mts",  ".mxf",  ".nut", ".ogg",
                    ".ogv",  ".qt",   ".rm",   ".rmvb", ".ts",   ".vob",  ".webm", ".wmv",  ".y4m"});
}

bool starts_like_video(const fs::path& path) {
  std::string start(16, '\0');
  read_start(path, start);
  const auto has = [&](size_t at, std::string_view mark) {
    return start.compare(at, mark.size(), mark) == 0;
  };
  // HEIF and AVIF pictures share MP4's first box.
  const bool is_mp4 = has(4, "ftyp") && !has(8, "hei") && !has(8, "mif") && !has(8, "avif");
  return is_mp4 || has(0, "\x1a\x45\xdf\xa3") || has(8, "AVI ") || has(0, "FLV") || has(0, "YUV4MPEG") ||
         has(0, "\0\0\1\xba"sv) || has(0, "G@");
}

std::vector<std::string> camera_arguments(const std::string& source, const VideoOptions& options) {
  const std::string name = source.starts_with(kCamera) ? source.substr(kCamera.size()) : source;
  const std::string device =
      !name.empty() && std::ranges::all_of(name, is_digit) ? "/dev/video" + name : name;
  if (std::error_code missing; !fs::exists(device, missing))
    throw Error(source, "there is no such camera", "plug it in; camera:0 is /dev/video0");
  std::vector<std::string> words = {"-f", "v4l2"};
  if (const Size size = options.frame_size; size.width > 0)
    words.insert(words.end(), {"-video_size", fmt::format("{}x{}", size.width, size.height)});
  if (options.frame_rate > 0)
    words.insert(words.end(), {"-framerate", fmt::format("{}", options.frame_rate)});
  words.insert(words.end(), {"-i", device});
  return words;
}

std::vector<std::string> url_arguments(const std::string& url, const VideoOptions& options) {
  // By default ffmpeg studies a stream for five seconds, and holds back a frame for each core.
  std::vector<std::string> words = {"-analyzeduration", "200000", "-threads", "2"};
  // The reader keeps the time itself. This ends an ffmpeg that waits on after its parent was killed.
  if (options.timeout > 0 && (url.starts_with("http") || url.starts_with("tcp") || url.starts_with("udp")))
    words.insert(words.end(),
                 {"-rw_timeout", fmt::format("{:.0f}", std::min(options.timeout + 5, 2000.0) * 1e6)});
  words.insert(words.end(), {"-i", url});
  return words;
}

}  // namespace

SourceKind kind_of_source(const std::string& source) {
  if (source == "-") return SourceKind::raw;
  std::error_code missing;
  if (const fs::file_status status = fs::status(source, missing); fs::exists(status)) {
    const bool is_camera =
        fs::is_character_file(status) && fs::canonical(source, missing).string().starts_with("/dev/video");
    return is_camera ? SourceKind::camera : SourceKind::file;
  }
  if (source.starts_with(kCamera)) return SourceKind::camera;
  const size_t scheme = source.find("://");
  return scheme != kNowhere && scheme > 0 && source.find('/') > scheme ? SourceKind::url : SourceKind::file;
}

bool is_video_source(const std::string& source) {
  if (kind_of_source(source) != SourceKind::file) return true;
  const std::string extension = lower_case(fs::path(source).extension().string());
  // Motion JPEG starts as one picture does.
  if (extension.starts_with(".mjp")) return !is_folder(source);
  if (has_image_extension(source) || is_folder(source)) return false;
  return (has_video_extension(source) || (is_file(source) && starts_like_video(source))) &&
         !is_image_file(source);
}

std::string without_secrets(const std::string& source) {
  if (kind_of_source(source) != SourceKind::url) return source;
  std::string url = source;
  // People type passwords as they are, so one may hold any of "@/?#".
  const size_t start = url.find("://") + 3;
  const size_t colon = url.find(':', start);
  const size_t path = url.find_first_of("/?", start);
  const size_t at = url.rfind('@');
  if (at != kNowhere && colon < std::min(at, path)) {
    const bool is_port =
        path < url.find('@') && path > colon + 1 && std::all_of(&url[colon + 1], &url[path], is_digit);
    if (!is_port) url.replace(colon + 1, at - colon - 1, "***");
  }
  for (size_t equals = url.find('='); equals != kNowhere; equals = url.find('=', equals + 1)) {
    const size_t name = url.find_last_of("?&;/", equals);
    const std::string key = lower_case(url.substr(name, equals - name));
    if (mentions_any(key, {"pass", "pwd", "token", "secret", "key", "auth", "sig"}))
      url.replace(equals + 1, url.find('&', equals) - equals - 1, "***");
  }
  return url;
}

std::vector<std::string> input_arguments(const std::string& source, const VideoOptions& options) {
  const SourceKind kind = kind_of_source(source);
  if (kind == SourceKind::camera) return camera_arguments(source, options);
  if (kind == SourceKind::url) return url_arguments(source, options);
  if (std::error_code missing; !fs::exists(source, missing))
    throw Error(source, "no such file", "check the name and the working directory");
  return {"-i", "file:" + source};
}

}  // namespace haarrier
