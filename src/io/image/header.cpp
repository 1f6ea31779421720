#include "io/image/header.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "io/file.h"

namespace haarrier {

std::string_view read_start(const std::string& path, std::span<char> buffer) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return {};
  const ssize_t count = pread(file, buffer.data(), buffer.size(), 0);
  close(file);
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

ImageHeader read_image_header(const std::string& path) {
  // One short read costs a fraction of a mapping, and holds most JPEG headers.
  char buffer[8192];
  const std::string_view start = read_start(path, buffer);
  const bool is_whole = !start.empty() && start.size() < sizeof buffer;
  if (is_whole) return naming_file(path, [&] { return codec_to_read(start).read_header(start); });
  if (kJpeg.recognises(start)) {
    try {
      return kJpeg.read_header(start);
    } catch (const Error&) {  // The whole file decides.
    }
  }
  const MappedFile file(path);
  return naming_file(path, [&] { return codec_to_read(file.bytes()).read_header(file.bytes()); });
}

}  // namespace haarrier
