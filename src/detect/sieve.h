#pragma once
#include <vector>

#include "detect/filter_kernel.h"
#include "detect/prepared.h"
#include "detect/tile.h"

namespace haarrier {

/// Runs the filter over a tile, band by band, packing the windows that are left into ever fewer vectors.
/// A window's position is its offset in a plane: `y * stride + x / step`.
class Sieve {
 public:
  void reset(const PreparedCascade& prepared, const Tile& tile);

  /// Starts a band. The tile must reach row `last_y`.
  void begin_band(int last_y);
  /// Enters a row's first `count` windows, or those of them for which `wanted(index)` holds.
  template <typename Wanted>
  void add_row(int y, int count, const Wanted& wanted);
  void add_row(int y, int count);
  void end_band();

  /// The windows of the bands so far that may pass the cascade, in order.
  std::vector<Candidate>& survivors() { return survivors_; }

  /// How many windows straight to the left of `position` are known to fail the first stage.
  int known_failures_before(uint32_t position) const;

 private:
  size_t run_stage(int stage, size_t first);
  void sift(int parent, size_t first);
  void collect(int stage, size_t first);
  void drop_empty(size_t first);
  void merge_neighbors(size_t first);

  const PreparedCascade* prepared_ = nullptr;
  const Tile* tile_ = nullptr;
  int lanes_ = 0;
  bool needs_contrast_ = false;
  int rows_done_ = 0;
  Buffer<int16_t> planes_;
  std::vector<Group> groups_;  // A stack: each branch works on a copy at the end.
  std::vector<Group> first_failures_;
  std::vector<Candidate> survivors_;
};

template <typename Wanted>
void Sieve::add_row(int y, int count, const Wanted& wanted) {
  const size_t first = groups_.size();
  add_row(y, count);
  for (int i = 0; i < count; ++i) groups_[first + i / lanes_].live ^= uint32_t{!wanted(i)} << i % lanes_;
}

}  // namespace haarrier
