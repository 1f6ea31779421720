#pragma once
#include <array>

#include "base/buffer.h"
#include "haarrier/cascade.h"

namespace haarrier {

/// Layers are scanned in tiles of windows that begin within this many columns.
inline constexpr int kTileColumns = 512;

/// How a cascade's tiles lie in memory. It depends on the window alone, so features are turned into
/// offsets once, whatever the image, and working memory does not grow with the image.
struct TileLayout {
  explicit TileLayout(Size window_size)
      : window(window_size),
        // Rows of an odd number of cache lines spread over all of the cache's sets.
        stride((divide_up(kTileColumns + window.width + kVectorBytes, 64) | 1) * 64),
        // Tiles overlap by a window's height, so tall windows need tall tiles.
        rows(std::clamp(round_up(6 * window.height, 32), 192, 512)),
        table_size(stride * (rows + window.height) + 5 * 32) {}

  /// Where a 32-bit table keeps the corner (x, y).
  int table_offset(int x, int y) const { return y * stride + x; }
  /// Where a 16-bit plane does. At step 2 the even and the odd columns are kept apart, so that the same
  /// corner of neighbouring windows is always adjacent.
  int plane_offset(int x, int y, int step) const {
    return y * stride + (step == 2 ? (x & 1) * (stride / 2) + (x >> 1) : x);
  }

  Size window;
  int stride;
  int rows;        ///< The most rows in which a tile's windows may begin.
  int table_size;  ///< Entries from one table, or plane, to the next.
};

/// The 32-bit tables of a Haar or LBP tile. A HOG tile has those of integrate_gradient_row instead.
enum Table { kUpright, kTilted, kSquares };

struct Corner {
  int x;
  int y;
  bool operator==(const Corner&) const = default;
};

/// Where a set of tables keeps its corners: the distances from one column, row and table to the next.
struct Pitches {
  int column;
  int row;
  int table;

  int offset(int table_index, Corner corner) const {
    return table_index * table + corner.y * row + corner.x * column;
  }
};

/// A rectangle's sum is the first corner's entry, less the second's and third's, plus the fourth's.
inline std::array<Corner, 4> corners_of(const Rect& r, bool tilted = false) {
  if (!tilted) return {{{r.x, r.y}, {r.right(), r.y}, {r.x, r.bottom()}, {r.right(), r.bottom()}}};
  return {{{r.x, r.y},
           {r.x - r.height, r.bottom()},
           {r.right(), r.y + r.width},
           {r.right() - r.height, r.bottom() + r.width}}};
}

/// Which of an LBP grid's cells, counted row by row, gives each bit of the code.
inline constexpr std::array<int, 8> kLbpCellOfBit = {3, 6, 7, 8, 5, 2, 1, 0};

/// A node's set of codes as vectors look it up: its bytes from last to first.
inline std::array<uint8_t, 32> lbp_table(const std::array<uint32_t, 8>& left_codes) {
  std::array<uint8_t, 32> table{};
  for (size_t i = 0; i < table.size(); ++i) table[31 - i] = left_codes[i / 4] >> (i % 4 * 8);
  return table;
}

/// The part of a window over which its contrast is measured.
inline Rect interior_of(Size window) { return {1, 1, window.width - 2, window.height - 2}; }

}  // namespace haarrier
