#include "io/image/orientation.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <string>

#include "io/bytes.h"
#include "io/owned.h"

namespace haarrier {
namespace {

// The stored corner that becomes the top left.
bool starts_at_right(int orientation) { return orientation == 2 || orientation == 3 || orientation >= 7; }
bool starts_at_bottom(int orientation) {
  return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

}  // namespace

int exif_orientation(const uint8_t* exif, size_t size) {
  // libexif wants JPEG's prefix, which PNG and WebP leave out.
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  std::string block(exif, exif + size);
  if (!block.starts_with(kPrefix)) block.insert(0, kPrefix);

  const Owned<ExifData> data = own(exif_data_new(), exif_data_unref);
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), unsigned_data(block), block.size());
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Size upright_size(Size stored, int orientation) {
  return orientation >= 5 ? Size{stored.height, stored.width} : stored;
}

Box turn_upright(Box box, Size stored, int orientation) {
  if (starts_at_right(orientation)) box.x = stored.width - box.right();
  if (starts_at_bottom(orientation)) box.y = stored.height - box.bottom();
  return orientation >= 5 ? Box{box.y, box.x, box.height, box.width} : box;
}

template <int Channels>
Image<Channels> turn_upright(Image<Channels> stored, int orientation) {
  if (orientation == 1) return stored;
  const bool from_right = starts_at_right(orientation);
  const bool from_bottom = starts_at_bottom(orientation);
  const uint8_t* origin =
      stored.row(from_bottom ? stored.height - 1 : 0) + (from_right ? stored.width - 1 : 0) * Channels;
  ptrdiff_t x_step = from_right ? -Channels : Channels;
  ptrdiff_t y_step = (from_bottom ? -1 : 1) * static_cast<ptrdiff_t>(stored.stride());
  if (orientation >= 5) std::swap(x_step, y_step);

  // In narrow bands, so that a quarter turn reads from few enough rows to stay in the cache.
  constexpr int kBand = 64;
  Image<Channels> upright(upright_size(stored.size(), orientation));
  for (int left = 0; left < upright.width; left += kBand) {
    const int right = std::min(left + kBand, upright.width);
    for (int y = 0; y < upright.height; ++y) {
      const uint8_t* in = origin + y * y_step;
      uint8_t* out = upright.row(y);
      for (int x = left; x < right; ++x) std::copy_n(in + x * x_step, Channels, out + x * Channels);
    }
  }
  return upright;
}

template GrayImage turn_upright(GrayImage, int);
template RgbImage turn_upright(RgbImage, int);

}  // namespace haarrier
