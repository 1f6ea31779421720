#pragma once
#include "detect/tile_layout.h"
#include "haarrier/image.h"

namespace haarrier {

/// HOG's magnitudes are integers in units of 1 / this: as fine as lets a window's sum fit 31 bits.
float gradient_gain(Size window);

/// The integral images of one tile. They are made a few rows ahead of the scan, so that they are used
/// while still in the cache.
class Tile {
 public:
  /// `pixels` must stay valid, and needs slack as image/integral.h says.
  void reset(const TileLayout& layout, FeatureKind kind, bool tilted, GrayView pixels, int step);

  /// Completes the tables for the windows that begin at or above row `y`.
  void extend_to(int y);

  /// The tables, TileLayout::table_size apart. Row y of kSquares runs along the interior of row y's windows.
  const uint32_t* tables() const { return tables_.data(); }
  const TileLayout& layout() const { return *layout_; }
  GrayView pixels() const { return pixels_; }
  int step() const { return step_; }
  bool has_tilted() const { return tilted_; }

  /// Where the window begins that a plane keeps at `position`, which is `y * stride + x / step`.
  Corner corner_at(uint32_t position) const {
    const auto y = static_cast<int>(position * row_reciprocal_ >> kReciprocalBits);
    return {(static_cast<int>(position) - y * layout_->stride) * step_, y};
  }
  /// That window's top-left corner in the first table.
  const uint32_t* window_at(Corner corner) const {
    return tables() + layout_->table_offset(corner.x, corner.y);
  }

 private:
  static constexpr int kReciprocalBits = 40;

  uint32_t* row(int table, int y) { return &tables_[table * layout_->table_size + y * layout_->stride]; }

  const TileLayout* layout_ = nullptr;
  FeatureKind kind_ = FeatureKind::haar;
  bool tilted_ = false;
  GrayView pixels_;
  int step_ = 1;
  uint64_t row_reciprocal_ = 0;
  int rows_done_ = 0;
  Buffer<uint32_t> tables_;
  Buffer<uint32_t> column_squares_;
};

}  // namespace haarrier
