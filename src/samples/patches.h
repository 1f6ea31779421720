#pragma once
#include <span>
#include <vector>

#include "haarrier/image.h"

namespace haarrier {

/// Window-sized samples of one class, each with its sum in the chain of stages so far.
class Patches {
 public:
  explicit Patches(Size window) : window_(window) {}

  Size window() const { return window_; }
  size_t size() const { return sums_.size(); }
  bool empty() const { return sums_.empty(); }
  GrayView operator[](size_t i) const {
    return {&pixels_[i * area()], window_.width, window_.height, static_cast<size_t>(window_.width)};
  }
  std::span<double> sums() { return sums_; }
  std::span<const double> sums() const { return sums_; }

  void add(GrayView patch, double sum = 0) {
    for (int y = 0; y < patch.height; ++y)
      pixels_.insert(pixels_.end(), patch.row(y), patch.row(y) + patch.width);
    sums_.push_back(sum);
  }
  void append(const Patches& other) {
    pixels_.insert(pixels_.end(), other.pixels_.begin(), other.pixels_.end());
    sums_.insert(sums_.end(), other.sums_.begin(), other.sums_.end());
  }
  /// Those for which `wanted(index)` holds.
  template <typename Wanted>
  Patches select(const Wanted& wanted) const {
    Patches chosen(window_);
    for (size_t i = 0; i < size(); ++i) {
      if (wanted(i)) chosen.add((*this)[i], sums_[i]);
    }
    return chosen;
  }

 private:
  size_t area() const { return static_cast<size_t>(window_.width) * window_.height; }

  Size window_;
  std::vector<uint8_t> pixels_;
  std::vector<double> sums_;
};

}  // namespace haarrier
