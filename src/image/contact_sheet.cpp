#include "image/contact_sheet.h"

#include "base/buffer.h"
#include "image/stretch.h"

namespace haarrier {

template <int Channels>
Image<Channels> contact_sheet(std::span<const std::type_identity_t<Image<Channels>>> pictures, Size tile,
                              int columns, int gap, uint8_t paper) {
  const auto count = static_cast<int>(pictures.size());
  const Size pitch{tile.width + gap, tile.height + gap};
  Image<Channels> sheet({columns * pitch.width - gap, divide_up(count, columns) * pitch.height - gap}, paper);
  for (int i = 0; i < count; ++i) {
    Image<Channels> picture = pictures[i];
    if constexpr (Channels == 1) {
      if (picture.size() != tile) picture = stretch(picture, tile);
    }
    for (int y = 0; y < tile.height; ++y) {
      std::copy_n(picture.row(y), picture.stride(),
                  sheet.row(i / columns * pitch.height + y) + i % columns * pitch.width * Channels);
    }
  }
  return sheet;
}

template GrayImage contact_sheet<1>(std::span<const GrayImage>, Size, int, int, uint8_t);
template RgbImage contact_sheet<3>(std::span<const RgbImage>, Size, int, int, uint8_t);

}  // namespace haarrier
