#include "image/contact_sheet.h"

#include "base/buffer.h"
#include "image/stretch.h"

namespace haarrier {

GrayImage contact_sheet(std::span<const GrayImage> pictures, Size tile, int columns, int gap) {
  const auto count = static_cast<int>(pictures.size());
  const Size pitch{tile.width + gap, tile.height + gap};
  GrayImage sheet({columns * pitch.width - gap, divide_up(count, columns) * pitch.height - gap});
  for (int i = 0; i < count; ++i) {
    const GrayImage picture = pictures[i].size() == tile ? pictures[i] : stretch(pictures[i], tile);
    for (int y = 0; y < tile.height; ++y)
      std::copy_n(picture.row(y), tile.width,
                  sheet.row(i / columns * pitch.height + y) + i % columns * pitch.width);
  }
  return sheet;
}

}  // namespace haarrier
