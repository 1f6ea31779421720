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
  std::array<int32_t, kCodesAt + 8> corners{};
};

inline constexpr int kDeepestFilterTree = 64;

struct FilterStage {
  std::vector<FilterNode> stumps;  ///< Sorted by shape. Their `leaf` is part of `start`.
  /// The same in other shapes, for AVX-512 and groups that are still aligned. Only early stages have them.
  std::vector<FilterNode> aligned_stumps;
  std::vector<FilterNode> tree_nodes;
  int16_t start = 0;  ///< What the sum starts from, beyond any carried sum.
  int16_t limit = 0;  ///< Windows pass if their sum exceeds it.
  int16_t sure_limit =
      0;  ///< They pass the Judge too if it exceeds this with each doubt settled against them.
  /// A sum that this stage leaves stands for a true one of at most `sum * unit + offset`.
  double unit = 0;
  double offset = 0;
  bool takes_sum = false;
  bool leaves_sum = false;
  bool is_lbp = false;
};

struct Filter {
  std::vector<IntegralPlane> planes;
  std::array<std::vector<FilterStage>, 2> stages_by_step;  ///< For steps 1 and 2.
};

/// Haar or LBP only. Chained stages must not branch.
Filter compile_filter(const Cascade& cascade, std::span<const HaarForm> forms, const TileLayout& layout);

}  // namespace haarrier
