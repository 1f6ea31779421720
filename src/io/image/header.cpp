#include "io/image/header.h"

#include "io/file.h"

namespace haarrier {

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
