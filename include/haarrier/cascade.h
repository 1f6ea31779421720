#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "haarrier/extras.h"
#include "haarrier/geometry.h"

namespace haarrier {

enum class FeatureKind { haar, lbp, hog };

struct WeightedRect {
  Rect rect;
  float weight = 0;
  bool operator==(const WeightedRect&) const = default;
};

/// What a node measures, in the window's pixels.
/// - Haar: the weighted sum of up to three rectangles. Unused ones are all zero.
/// - LBP: `parts[0].rect` is the top-left cell of a 3 x 3 grid.
/// - HOG: `parts[0].rect` is the top-left cell of a 2 x 2 block.
struct Feature {
  std::array<WeightedRect, 3> parts{};
  bool tilted = false;  ///< Haar: turned by 45 degrees about each rectangle's top corner.
  int component = 0;    ///< HOG: 9 * cell + orientation bin, from 0 to 35.
  bool operator==(const Feature&) const = default;
};

/// A split. A link above 0 is a node of the same tree; any other is the leaf numbered `-link`.
struct Node {
  int feature = 0;  ///< Index into Cascade::features.
  int left = 0;
  int right = -1;
  float threshold = 0;                   ///< Haar and HOG: smaller values go left.
  std::array<uint32_t, 8> left_codes{};  ///< LBP: a bit for each of the 256 codes, set if it goes left.
  bool operator==(const Node&) const = default;
};

/// A decision tree whose root is node 0. It has one more leaf than it has nodes.
struct Tree {
  std::vector<Node> nodes;
  std::vector<float> leaves;
  bool operator==(const Tree&) const = default;
};

/// A window passes a stage if the leaves that it reaches add up to the threshold.
struct Stage {
  std::vector<Tree> trees;
  float threshold = 0;
  /// The earlier stage that leads here, or -1 for a first one. In an ordinary cascade it is the stage
  /// before. Where several stages share a parent, a window needs to pass only one branch to its end.
  int parent = -1;
  /// The sum starts from the parent's instead of from 0. Files hold this as a repeat of the parent's trees.
  bool chained = false;
  bool operator==(const Stage&) const = default;
};

/// A model, as a plain value. Give it to a Detector to run it.
struct Cascade {
  FeatureKind kind = FeatureKind::haar;
  Size window;
  std::vector<Feature> features;
  std::vector<Stage> stages;
  std::optional<Extras> extras;  ///< Absent in cascades from other trainers.

  /// Whether any stage's parent is not the stage before it.
  bool branches() const;
  /// Throws Error, naming the stage, tree or feature, unless the cascade has a defined result.
  void validate() const;
  bool operator==(const Cascade&) const = default;
};

}  // namespace haarrier
