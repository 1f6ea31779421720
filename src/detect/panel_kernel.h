#pragma once
#include "detect/flat_cascade.h"
#include "detect/haar_form.h"
#include "haarrier/image.h"

namespace haarrier {

// A panel holds the integral images of a few windows from anywhere in a tile, with one window in each
// lane of a vector. Making it takes a while, but then every lane does useful work, and every load is aligned.

inline constexpr int kMostPanelLanes = 16;
/// Offsets count eighths of a vector, which x86's addressing can scale for nothing.
inline constexpr int kPanelUnitsPerEntry = 8;

/// The windows in a panel; there are none under Simd::scalar.
int panel_lanes();

inline Pitches panel_pitches(Size window) {
  const int row = kPanelUnitsPerEntry * (round_up(window.width, 4) + 1);
  return {kPanelUnitsPerEntry, row, row * (window.height + 1)};
}

/// What a panel needs of a FlatSplit, packed to be read in few loads.
struct alignas(16) PanelNode {
  float threshold = 0;
  int32_t weight = 0;
  std::array<float, 2> leaves{};
  std::array<uint16_t, 12> corners{};
  std::array<uint16_t, 2> next{};
  Shape shape = Shape::any_haar;
  int split = 0;
  int run = 1;  ///< So many stumps, from this one on, have the same shape.
};

/// Writes the zeros along the top and the left, which every window shares.
void clear_panel(Size window, uint32_t* panel);

/// Fills a cleared panel with the windows that begin `starts[lane]` bytes into `pixels`.
void build_panel(GrayView pixels, const uint32_t* starts, Size window, bool tilted, uint32_t* panel);

/// The windows of a panel on their way through the stages.
struct PanelRun {
  const FlatCascade& flat;
  const PanelNode* nodes;  ///< One for each split. Unless `exact`, a stage's stumps are sorted by shape.
  const uint32_t* panel;
  float* scratch;  ///< A vector for each node of the largest tree.
  /// Whether sums are the Judge's to the bit. If not they are rounded to binary32, which is quicker.
  bool exact;
  std::array<float, kMostPanelLanes> gains{};
  std::array<double, kMostPanelLanes> sums{};
};

/// Adds a stage's leaves to the sums, and returns a bit for each that is not below `mark`.
uint32_t run_panel_stage(PanelRun& run, int stage, double mark);

}  // namespace haarrier
