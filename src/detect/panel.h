#pragma once
#include <algorithm>
#include <span>

#include "detect/tile.h"

namespace haarrier {

// A panel holds the integral images of a few windows from anywhere in a tile, with one window in each
// lane of a vector. Making it takes a while, but then every lane does useful work, and every load is aligned.

/// Offsets count eighths of a vector, which x86's addressing can scale for nothing.
inline constexpr int kPanelUnitsPerEntry = 8;
/// A caller may keep so many vectors of its own before the tables.
inline constexpr int kMostSpareEntries = 2;

inline Pitches panel_pitches(Size window) {
  const int row = kPanelUnitsPerEntry * (round_up(window.width, 4) + 1);
  return {kPanelUnitsPerEntry, row, row * (window.height + 1)};
}

/// Whether a panel's offsets fit 16 bits. A larger one would cost more than it saves.
inline bool fits_a_panel(Size window, bool tilted) {
  return panel_pitches(window).table <=
         (UINT16_MAX - kMostSpareEntries * kPanelUnitsPerEntry) / (tilted ? 2 : 1);
}

/// What the estimates of a panel's cost rest on.
struct PanelLoad {
  PanelLoad(Size window, bool tilted) : entries(window.width * window.height * (tilted ? 2 : 1)) {}

  /// How much slower a large panel is, as it spills out of the first-level cache.
  double spill() const { return std::clamp(entries / 700.0, 1.0, 1.5); }

  int entries;
};

/// The bytes in a vector. Under Simd::scalar that is 0, and there are no panels.
int vector_bytes();

/// Sums wrap around in an Entry, which is int16_t or int32_t.
template <typename Entry>
class Panel {
 public:
  static constexpr size_t kMostLanes = kVectorBytes / sizeof(Entry);

  /// Takes its windows from `tile`. `spare` vectors, for the caller's use, come before the tables.
  void reset(const Tile& tile, int spare = 0);
  /// Integrates the windows at `positions`, which must be no more than the lanes.
  void fill(std::span<const uint32_t> positions);

  size_t lanes() const { return lanes_; }
  Entry* data() { return entries_.data(); }

 private:
  const Tile* tile_ = nullptr;
  size_t lanes_ = 0;
  Buffer<Entry> entries_;
  Entry* tables_ = nullptr;
  bool is_clear_ = false;
};

}  // namespace haarrier
