#pragma once
#include <vector>

#include "detect/filter_kernel.h"
#include "detect/tile.h"

namespace haarrier {

/// Runs the filter over a tile, band by band, packing the windows that are left into ever fewer vectors.
/// A window's position is its offset in a plane: `y * stride + x / step`.
class Sieve {
 public:
  /// The filter's stages branch as the cascade's do: `children[0]` lists the first stages, and
  /// `children[i + 1]` those that follow stage i.
  void reset(const Filter& filter, const std::vector<std::vector<int>>& children, const TileLayout& layout,
             const Tile& tile, int step, bool needs_contrast);

  /// Starts a band. The tile must reach row `last_y`.
  void begin_band(int last_y);
  /// Enters a row's first `count` windows, or those of them for which `wanted(index)` holds.
  template <typename Wanted>
  void add_row(int y, int count, const Wanted& wanted);
  void add_row(int y, int count);

  /// The band's windows that may pass the cascade, in order.
  std::span<const uint32_t> run();

  /// How many windows straight to the left of `position` are known to fail the first stage.
  int known_failures_before(uint32_t position) const;

 private:
  void sift(int parent, size_t first);
  void repack(size_t first);

  const Filter* filter_ = nullptr;
  const std::vector<std::vector<int>>* children_ = nullptr;
  const TileLayout* layout_ = nullptr;
  const Tile* tile_ = nullptr;
  int step_ = 1;
  int lanes_ = 0;
  bool needs_contrast_ = false;
  int rows_done_ = 0;
  Buffer<int16_t> planes_;
  std::vector<Group> groups_;  // A stack: each branch works on a copy at the end.
  std::vector<Group> first_failures_;
  std::vector<uint32_t> survivors_;
};

template <typename Wanted>
void Sieve::add_row(int y, int count, const Wanted& wanted) {
  const size_t first = groups_.size();
  add_row(y, count);
  for (int i = 0; i < count; ++i) groups_[first + i / lanes_].live ^= uint32_t{!wanted(i)} << i % lanes_;
}

}  // namespace haarrier
