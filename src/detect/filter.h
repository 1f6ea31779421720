#pragma once
#include <span>
#include <vector>

#include "detect/haar_form.h"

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
  /// A tree's nodes come root first, each followed by its left subtree and then its right one.
  enum class Role : uint8_t {
    tip,  ///< Two leaves: `leaf`, and that plus `gain` where maybe_right holds.
    leaf_on_left,
    leaf_on_right,
    fork,
  };

  enum Word { kMaybeRight = 0, kSurelyRight = 2, kLeaf = 4, kGain, kFirstWeight };

  /// LBP keeps its 256 bits in the corners that it does not need.
  static constexpr int kCodesAt = 6;
  const uint8_t* left_codes() const { return reinterpret_cast<const uint8_t*>(&corners[kCodesAt]); }

  // Kernels read the first eight words in one load: see Word.
  Comparison maybe_right;   ///< True for at least the windows that go right.
  Comparison surely_right;  ///< True for no others. A tip whose gain is negative has the two swapped.
  int16_t leaf = 0;
  int16_t gain = 0;
  std::array<int16_t, 3> weights{};
  uint16_t skippable = 0;  ///< The size of its subtree, if it pays to check whether any window gets here.
  Shape shape = Shape::any_haar;
  Role role = Role::tip;
  std::array<int32_t, kCodesAt + 8> corners{};  ///< Offsets into a panel are packed here, in 16 bits each.
};

/// A panel has no shifted plane. A feature that needs one is cut into rectangles whose sums fit 16 bits, and
/// each sum is shifted. The node's first corners, unpacked, say where its slices begin and end, and the
/// shift.
struct Slice {
  std::array<uint16_t, 4> corners;
  std::array<int16_t, 2> weight;  ///< Twice, as 32 bits are quicker to broadcast.
};

inline constexpr int kDeepestFilterTree = 64;

/// Sorted by shape. Their `leaf` is part of the stage's `start`.
struct Stumps {
  std::vector<FilterNode> nodes;
  std::array<uint32_t, static_cast<size_t>(Shape::large_lbp) + 1> ends{};  ///< Of each shape's nodes.
};

struct FilterStage {
  Stumps stumps;
  /// The same in other shapes, for AVX-512 and groups that are still aligned. Only early stages have them.
  Stumps aligned_stumps;
  std::vector<FilterNode> tree_nodes;
  std::vector<Slice> slices;
  int16_t start = 0;  ///< What the sum starts from, beyond any carried sum.
  int16_t limit = 0;  ///< Windows pass if their sum exceeds it. A chained stage carries on from the excess.
  /// They pass the Judge too if it exceeds this with each doubt settled against them.
  int16_t sure_limit = 0;
  uint16_t carry_gain = 0;  ///< A carried sum is worth this many 65536ths here. 0 if the stage takes none.
  bool leaves_sum = false;
  bool is_lbp = false;
  double cycles = 0;  ///< Roughly what one vector takes.
};

/// A last stage that rules nothing out is left out.
struct Filter {
  std::vector<IntegralPlane> planes;
  /// For groups, at steps 1 and 2. Where there are panel stages, these end early.
  std::array<std::vector<FilterStage>, 2> stages_by_step;
  std::vector<FilterStage> panel_stages;  ///< Empty if the stages branch, or the window is too large.
};

/// Haar or LBP only. Chained stages must not branch.
Filter compile_filter(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout,
                      bool tilted);

}  // namespace haarrier
