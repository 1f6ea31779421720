#pragma once
#include <span>
#include <vector>

#include "detect/tile_layout.h"

namespace haarrier {

// The filter is the cascade in 16-bit integers, run on a vector of neighbouring windows at once. Every
// rounding favours the window, so it never rejects one that the Judge would accept, and it lets few others
// through. It reads planes: integral images shifted right and cut to 16 bits, in which a feature's value is
// still right as long as that value itself fits.

/// A tile's planes begin with these, which hold a value for each window; its integral planes follow.
enum WindowPlane { kNorms, kCarriedSums, kWindowPlanes };

struct IntegralPlane {
  Table table;
  int shift;
  bool operator==(const IntegralPlane&) const = default;
};

/// Norms are a window's standard deviation times this, which spans 15 bits.
inline constexpr int kNormsPerGrayLevel = 256;
/// The relative error of a norm is well below this.
inline constexpr double kNormError = 0.001;

/// True where `value + bias` exceeds `norm * slope / 2^16`, rounded down.
struct Comparison {
  int16_t bias = 0;
  int16_t slope = 0;
};

struct FilterNode {
  /// How the value follows from the entries a, b, c... at `corners`, with k, l, m the weights.
  enum Shape : uint8_t {
    edge,       ///< (a - b - c + d) + k (e - f)
    bar,        ///< (a - b - c + d) + k (e - f - g + h)
    checker,    ///< (a + b + c + d) - 2 (e + f + g + h) + 4 i
    any_haar,   ///< k (a - b - c + d) + l (e - f - g + h) + m (i - j - k + l)
    small_lbp,  ///< The top row of the grid is a, b, c, d, and each further row lies e on.
    large_lbp,  ///< The same, and f on lies a coarse plane, for differences beyond 16 bits.
  };
  /// One side of a node of a deeper tree.
  struct Branch {
    uint16_t leaf = 0;  ///< What windows that may come here gain; 0 if it leads to another node.
    uint8_t slot = 0;   ///< Where that node finds them.
  };

  std::array<int32_t, 12> corners{};
  std::array<int16_t, 3> weights{};  ///< For large_lbp, the coarse difference from which its sign is sure.
  Shape shape = any_haar;
  uint8_t slot = 0;         ///< Where a tree's node finds the windows that may reach it; 0 at the root.
  Comparison maybe_right;   ///< True for at least the windows that go right.
  Comparison surely_right;  ///< True for no others.
  int16_t gain = 0;         ///< A stump adds this where maybe_right holds.
  bool ends_tree = false;
  Branch left;
  Branch right;
  std::array<uint8_t, 32> left_codes{};
};

/// The most slots that a tree may use.
inline constexpr int kFilterSlots = 64;

struct FilterStage {
  std::vector<FilterNode> stumps;      ///< Sorted by shape.
  std::vector<FilterNode> tree_nodes;  ///< Tree after tree, parents before children.
  int16_t start = 0;                   ///< What the sum starts from, beyond any carried sum.
  int16_t limit = 0;                   ///< Windows pass if their sum exceeds it.
  bool takes_sum = false;
  bool leaves_sum = false;
};

struct Filter {
  std::vector<IntegralPlane> planes;
  std::array<std::vector<FilterStage>, 2> stages_by_step;  ///< For steps 1 and 2.
};

/// Haar or LBP only. Chained stages must not branch.
Filter compile_filter(const Cascade& cascade, const TileLayout& layout);

}  // namespace haarrier
