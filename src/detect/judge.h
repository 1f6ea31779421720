#pragma once
#include <vector>

#include "detect/tile_layout.h"

namespace haarrier {

/// The sum that a window needs to pass. OpenCV allows this much below the stage's threshold.
inline float pass_mark(const Stage& stage) { return stage.threshold - 0.00001F; }

/// The reciprocal that normalises a Haar window, or 0 if it is too flat to be looked at.
float contrast_gain(int area, int32_t sum, uint32_t sum_of_squares);

struct Verdict {
  enum Outcome { accepted, failed_first_stage, failed_otherwise } outcome = failed_otherwise;
  int stage = 0;   ///< For an accepted window, the last stage ...
  double sum = 0;  ///< ... and its sum.
};

/// Evaluates single windows exactly as OpenCV does, rounding included. It has the last word on every window
/// that the filter lets through.
class Judge {
 public:
  Judge(const Cascade& cascade, const TileLayout& layout);

  /// `window` points at the window's top-left corner in a Tile's first table.
  Verdict judge(const uint32_t* window) const { return (this->*run_)(window, false); }
  bool fails_first_stage(const uint32_t* window) const {
    return (this->*run_)(window, true).outcome == Verdict::failed_first_stage;
  }

 private:
  struct Split {
    std::array<int32_t, 12> corners{};  // LBP: four columns, four rows, then unused.
    std::array<float, 3> weights{};
    float threshold = 0;
    int codes = 0;              // LBP: index into left_codes_.
    std::array<int, 2> next{};  // Left and right: distance to the child, or 0 for a leaf.
    std::array<float, 2> leaves{};
  };
  struct FlatStage {
    std::vector<int> roots;
    bool only_stumps = true;
    bool chained = false;
    float pass_mark = 0;
    int on_pass = -1;  // The next stage to try; -1 ends the window.
    int on_fail = -1;
  };

  Split flatten(const Cascade& cascade, const Node& node, const TileLayout& layout);
  void link_stages(const Cascade& cascade);
  template <FeatureKind Kind>
  bool goes_right(const Split& split, const uint32_t* window, float gain) const;
  template <FeatureKind Kind>
  Verdict run(const uint32_t* window, bool first_stage_only) const;

  std::vector<Split> splits_;
  std::vector<std::array<uint32_t, 8>> left_codes_;
  std::vector<FlatStage> stages_;
  std::array<int32_t, 4> interior_{};
  std::array<int32_t, 2> interior_squares_{};
  int interior_area_ = 0;
  float gradient_unit_ = 0;
  Verdict (Judge::*run_)(const uint32_t*, bool) const;
};

}  // namespace haarrier
