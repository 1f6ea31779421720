#pragma once
#include <functional>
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

  /// Sifts the first `columns` windows of the rows from `top` to `last`, or those of them for which
  /// `wanted(column, y)` holds. Bands must come from the top down.
  void sift_band(int top, int last, int columns, bool is_last, const std::function<bool(int, int)>& wanted);

  /// The windows of all bands that may pass the cascade, in order.
  std::vector<uint32_t>& finish();

  /// How many windows straight to the left of `position` are known to fail the first stage.
  int known_failures_before(uint32_t position) const;

 private:
  void make_planes(int last_y);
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
  bool is_last_band_ = false;
  int rows_done_ = 0;
  Buffer<int16_t> planes_;
  std::vector<Group> groups_;  // A stack: each branch works on a copy at the end.
  std::vector<Group> first_failures_;
  std::vector<uint32_t> sure_passes_;
  std::vector<uint32_t> survivors_;
  PanelSieve panels_;
};

}  // namespace haarrier
