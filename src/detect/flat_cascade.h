#pragma once
#include <vector>

#include "detect/tile_layout.h"

namespace haarrier {

/// The sum that a window needs to pass. OpenCV allows this much below the stage's threshold.
inline float pass_mark(const Stage& stage) { return stage.threshold - 0.00001F; }

/// A node with its feature turned into offsets.
struct FlatSplit {
  /// Four for each rectangle. LBP has its grid's top row of four, then the distance between rows.
  std::array<int32_t, 12> corners{};
  std::array<float, 3> weights{};
  float threshold = 0;
  std::array<float, 2> leaves{};  ///< Left and right.
  std::array<int, 2> next{};      ///< How far on the children lie; 0 for a leaf.
  int feature = 0;
};

struct FlatStage {
  std::vector<int> starts;  ///< Where each tree begins among the splits, then where the last one ends.
  bool only_stumps = true;
  bool chained = false;
  float pass_mark = 0;
  int on_pass = -1;  ///< The stage to try next; -1 ends the window.
  int on_fail = -1;
};

/// A cascade laid out for exact evaluation.
struct FlatCascade {
  FlatCascade(const Cascade& cascade, const Pitches& pitches);

  std::vector<FlatSplit> splits;                    ///< Parents come before their children.
  std::vector<std::array<uint8_t, 32>> left_codes;  ///< For LBP, an lbp_table for each split.
  std::vector<FlatStage> stages;
};

/// The corners and weights of a feature.
FlatSplit place_feature(FeatureKind kind, const Feature& feature, const Pitches& pitches);

}  // namespace haarrier
