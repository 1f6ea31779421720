#include "train/patch_tile.h"

#include <cstring>

namespace haarrier {

const uint32_t* integrate_patch(const TileLayout& layout, FeatureKind kind, bool tilted, GrayView patch) {
  thread_local Buffer<uint8_t> buffer;
  thread_local Tile tile;
  // Kernels read whole vectors, and gradients a pixel beyond each edge.
  const size_t stride = patch.width + 2;
  uint8_t* pixels = buffer.reserve(stride * (patch.height + 2)) + stride + 1;
  for (int y = -1; y <= patch.height; ++y) {
    uint8_t* row = pixels + y * static_cast<ptrdiff_t>(stride);
    std::memcpy(row, patch.row(std::clamp(y, 0, patch.height - 1)), patch.width);
    row[-1] = row[0];
    row[patch.width] = row[patch.width - 1];
  }
  tile.reset(layout, kind, tilted, {pixels, patch.width, patch.height, stride}, 1);
  tile.extend_to(0);
  return tile.tables();
}

}  // namespace haarrier
