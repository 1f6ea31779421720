#pragma once
#include <span>
#include <tuple>
#include <vector>

#include "detect/prepared.h"
#include "detect/pyramid.h"

namespace haarrier {

/// Whether the mask lets a box be found. One whose middle lies beyond the mask goes by its edge.
inline bool is_centred_on(GrayView mask, const Rect& box) {
  return mask.row(std::clamp(box.y + box.height / 2, 0,
                             mask.height - 1))[std::clamp(box.x + box.width / 2, 0, mask.width - 1)] != 0;
}

/// A window that passed the cascade.
struct Window {
  Rect box;        ///< In the image; not clipped.
  int level = 0;   ///< Of its layer.
  Corner corner;   ///< In its layer, counted from the margin.
  int stage = 0;   ///< The last stage that it passed ...
  double sum = 0;  ///< ... and the sum there.
};

/// By level, then row, then column.
inline bool comes_before(const Window& a, const Window& b) {
  return std::tie(a.level, a.corner.y, a.corner.x) < std::tie(b.level, b.corner.y, b.corner.x);
}

/// One cascade's search of one layer.
struct Scan {
  const PreparedCascade* prepared;
  Layer layer;
  std::vector<Window>* found;  ///< Accepted windows are appended here.
};

/// Runs scans of the same level and margin on the windows that begin in the rows from `top` up to `bottom`.
/// `top` must be a multiple of 4, and the rows no more than any of the layouts allows. See DetectOptions for
/// `mask`. `first_column`, a multiple of 4 too, leaves out the windows before it.
void scan_rows(GrayView image, GrayView mask, std::span<const Scan> scans, int top, int bottom,
               int first_column = 0);

}  // namespace haarrier
