#pragma once
#include "detect/tile_layout.h"

namespace haarrier {

/// How a node's value follows from the entries a, b, c... at its corners.
enum class Shape : uint8_t {
  edge,      ///< (a - b - c + d) + k (e - f)
  bar,       ///< (a - b - c + d) + k (e - f - g + h)
  checker,   ///< (a + b + c + d) - 2 (e + f + g + h) + 4 i
  slices,    ///< Any number of small rectangles, for a panel: see Slice.
  any_haar,  ///< Three rectangles, each with a weight.
  // See aligned_node.h. The rows' offsets come first, then the columns' places within a vector.
  aligned_edge_of_columns,
  aligned_bar_of_columns,
  aligned_edge_of_rows,
  aligned_bar_of_rows,
  small_lbp,   ///< The grid's top row is a, b, c, d, and each further row lies e on. Sums fit 15 bits.
  medium_lbp,  ///< They fit 16.
  large_lbp,   ///< They do not, and f on lies a coarse plane that settles large differences.
};

/// A Haar feature with whole weights, and with the corners that its rectangles share merged.
struct HaarForm {
  explicit HaarForm(const Feature& feature);

  Shape shape = Shape::any_haar;
  std::array<Corner, 12> corners{};
  std::array<int, 3> weights{};  ///< Of the rectangles.
  int k = 0;                     ///< See Shape.
  double gain = 1;               ///< The value is this many times the feature's ...
  double error = 0;              ///< ... give or take this much. With none, even floats compute it exactly.
  double largest = 0;            ///< The greatest magnitude that any image can give.
  int positive_weight = 0;       ///< Over the corners, which is also the total of the negative ones.
};

}  // namespace haarrier
