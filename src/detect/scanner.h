#pragma once
#include <span>
#include <vector>

#include "detect/filter.h"
#include "detect/judge.h"
#include "detect/pyramid.h"

namespace haarrier {

/// A window that passed the cascade.
struct Window {
  Rect box;        ///< In the image; not clipped.
  int level = 0;   ///< Of its layer.
  Corner corner;   ///< In its layer.
  int stage = 0;   ///< The last stage that it passed ...
  double sum = 0;  ///< ... and the sum there.
};

/// Everything about a cascade that is worked out once, before any image is seen.
class Scanner {
 public:
  explicit Scanner(Cascade source);

  const Cascade cascade;
  const TileLayout layout;
  const bool has_tilted;
  const std::vector<std::vector<int>> children;  ///< See Sieve::reset.
  const Judge judge;
  const Filter filter;  ///< Empty for HOG, which visits too few windows to gain from one.
};

/// One cascade's search of one layer.
struct Scan {
  const Scanner* scanner;
  Layer layer;
  std::vector<Window>* found;  ///< Accepted windows are appended here.
};

/// Runs scans of the same level on the windows that begin in the rows from `top` up to `bottom`. `top` must
/// be a multiple of 4, and the rows no more than any of the layouts allows. See DetectOptions for `mask`.
void scan_rows(GrayView image, GrayView mask, std::span<const Scan> scans, int top, int bottom);

/// Every window of one layer, in no particular order.
void scan_layer(GrayView image, const Scanner& scanner, const Layer& layer, std::vector<Window>& found);

}  // namespace haarrier
