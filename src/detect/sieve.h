#pragma once
#include <vector>

#include "detect/panel_sieve.h"
#include "detect/prepared.h"
#include "detect/tile.h"

namespace haarrier {

/// Runs the filter over a tile, band by band, packing the windows that are left into ever fewer vectors, and
/// at last into panels. A window's position is its offset in a plane: `y * stride + x / step`.
class Sieve {
 public:
  /// With `drops_skipped`, the filter may also drop windows that OpenCV is sure to jump over.
  void reset(const PreparedCascade& prepared, Tile& tile, bool drops_skipped);

  /// Starts a band, and extends the tile to its last row.
  void begin_band(int last_y);
  /// Enters a row's first `count` windows, or those of them for which `wanted(index)` holds.
  template <typename Wanted>
  void add_row(int y, int count, const Wanted& wanted);
  void add_row(int y, int count);
  void end_band();

  /// The windows of all bands that may pass the cascade, in order.
  std::vector<uint32_t>& finish();

  /// How many windows straight to the left of `position` are known to fail the first stage.
  int known_failures_before(uint32_t position) const;

 private:
  size_t run_stage(int stage, size_t first);
  size_t drop_skipped(std::span<const Group> failures, std::span<Group> groups) const;
  void sift(int parent, size_t first);
  void drop_empty(size_t first);
  void merge_if_sparse(const FilterStage& next, size_t live, size_t first);
  void merge_neighbors(size_t first);

  const PreparedCascade* prepared_ = nullptr;
  Tile* tile_ = nullptr;
  int lanes_ = 0;
  bool needs_contrast_ = false;
  bool drops_skipped_ = false;
  bool is_aligned_ = false;  // Each group is 64 bytes wide, and none has slid.
  int rows_done_ = 0;
  Buffer<int16_t> planes_;
  std::vector<Group> groups_;  // A stack: each branch works on a copy at the end.
  std::vector<Group> first_failures_;
  std::vector<uint32_t> sure_passes_;
  std::vector<uint32_t> survivors_;
  PanelSieve panels_;
};

template <typename Wanted>
void Sieve::add_row(int y, int count, const Wanted& wanted) {
  const size_t first = groups_.size();
  add_row(y, count);
  for (int i = 0; i < count; ++i) groups_[first + i / lanes_].live ^= uint32_t{!wanted(i)} << i % lanes_;
}

}  // namespace haarrier
