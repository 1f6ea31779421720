#pragma once
#include <span>
#include <vector>

#include "detect/scanner.h"

namespace haarrier {

/// One image's pyramid, of which more and more is scanned. Its arguments are borrowed.
class PartialScan {
 public:
  PartialScan(const PreparedCascade& prepared, GrayView image, const DetectOptions& options,
              std::span<const Layer> layers);

  void ask_for_layer(int index) { areas_[index].asked = {all_of(index)}; }
  /// Asks for the windows at this place, in the nearest size and `spread` more either way, on the levels
  /// that are multiples of `step`.
  void ask_around(const Box& box, int spread, int step = 1);
  /// Scans what was asked for, and returns the windows that passed there.
  std::span<const Window> run();
  /// All that have passed, once each, in a full scan's order.
  std::span<const Window> windows();

 private:
  /// Of the corners of windows in one layer.
  struct Areas {
    std::vector<Rect> done;
    std::vector<Rect> asked;
  };

  int layer_count() const { return static_cast<int>(layers_.size()); }
  Rect all_of(int index) const;
  Rect area_around(int index, const Box& box, double reach) const;
  void ask(int index, Rect area);

  const PreparedCascade& prepared_;
  GrayView image_;
  const DetectOptions& options_;
  Size window_;
  std::span<const Layer> layers_;
  std::vector<Areas> areas_;
  std::vector<Window> windows_;
};

}  // namespace haarrier
