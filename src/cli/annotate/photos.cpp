#include "cli/annotate/photos.h"

#include <event2/http.h>

#include <set>

#include "haarrier/error.h"
#include "haarrier/image_file.h"
#include "io/file.h"
#include "io/image/codec.h"
#include "io/image/folder.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// Larger photos go as JPEG, which is quicker than moving their pixels.
constexpr size_t kLargestBitmap = 12 << 20;

std::string to_ascii(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> text(evhttp_encode_uri(name.c_str()), std::free);
  return text.get();
}

}  // namespace

PhotoFiles find_photos(const fs::path& folder, bool is_recursive) {
  PhotoFiles found;
  const std::vector<fs::path> images = list_images(folder);
  const fs::path root = fs::canonical(folder) / "";
  std::set<fs::path> seen;
  for (const fs::path& image : images) {
    const fs::path name = image.lexically_relative(folder);
    std::error_code broken;
    const fs::path path = fs::is_symlink(image) ? fs::canonical(image, broken) : root / name;
    if (broken || !is_file(path) || (name.has_parent_path() && !is_recursive)) continue;
    if (!path.native().starts_with(root.native())) {
      ++found.outside;
    } else if (seen.insert(path).second) {
      found.photos.push_back({path, name, to_ascii(name)});
    }
  }
  return found;
}

// Always decoded here: a browser has its own ideas of rotation, transparency and damage.
Response show_photo(const fs::path& path) {
  if (fs::weakly_canonical(path) != path) throw Error(path, "has become a link", "reload the page");
  const RgbImage image = read_rgb(path);
  const PixelRows rows{image.pixels.data(), image.size(), 3, image.stride()};
  if (image.pixels.size() > kLargestBitmap) return {.body = kJpeg.encode(rows), .type = "image/jpeg"};
  return {.body = kBmp.encode(rows), .type = "image/bmp"};
}

}  // namespace haarrier::cli
