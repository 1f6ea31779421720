#pragma once
#include <cmath>

#include "detect/flat_cascade.h"
#include "detect/tile.h"

namespace haarrier {

struct Verdict {
  enum Outcome { accepted, failed_first_stage, failed_otherwise } outcome = failed_otherwise;
  int stage = 0;   ///< The last that the window reached.
  double sum = 0;  ///< An accepted window's, in that stage.
};

/// What a window's sums are multiplied by, or 0 if it is too flat to be looked at. For Haar it is the
/// reciprocal of the contrast. `window` points at the top-left corner in a Tile's first table.
inline float window_gain(FeatureKind kind, const TileLayout& layout, const uint32_t* window) {
  if (kind != FeatureKind::haar) return kind == FeatureKind::hog ? 1 / gradient_gain(layout.window) : 1;
  const Rect interior = interior_of(layout.window);
  const auto across = [&](int row) { return window[row + interior.right()] - window[row + interior.x]; };
  const double sum =
      static_cast<int32_t>(across(interior.bottom() * layout.stride) - across(interior.y * layout.stride));
  const double spread = interior.area() * across(kSquares * layout.table_size) - sum * sum;
  const auto gain = static_cast<float>(1 / std::sqrt(spread));
  return spread > 0 && interior.area() * gain < 0.1 ? gain : 0;
}

/// Evaluates single windows of a Tile exactly as OpenCV does, rounding included.
class Judge {
 public:
  Judge(const Cascade& cascade, const TileLayout& layout);

  const FlatCascade& flat() const { return flat_; }

  Verdict judge(const uint32_t* window) const { return (this->*run_)(window, false); }
  bool fails_first_stage(const uint32_t* window) const {
    return (this->*run_)(window, true).outcome == Verdict::failed_first_stage;
  }

 private:
  template <FeatureKind Kind>
  bool goes_right(int index, const uint32_t* window, float gain) const;
  template <FeatureKind Kind>
  Verdict run(const uint32_t* window, bool first_stage_only) const;

  TileLayout layout_;
  FlatCascade flat_;
  Verdict (Judge::*run_)(const uint32_t*, bool) const;
};

}  // namespace haarrier
