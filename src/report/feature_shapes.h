#pragma once
#include <array>
#include <vector>

#include "haarrier/cascade.h"

namespace haarrier {

/// A rectangle, upright or tilted, that a node looks at.
struct Shape {
  std::array<std::array<double, 2>, 4> corners;  ///< x and y in the window, clockwise.
  double light;  ///< How much more the tree votes for an object where this is light. Shapes may overlap.
};

/// What one of a tree's nodes looks at.
std::vector<Shape> shapes_of(const Cascade& cascade, const Tree& tree, const Node& node);

}  // namespace haarrier
