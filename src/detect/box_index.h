#pragma once
#include <bit>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

/// Finds the boxes near a given one without looking at them all. Boxes are filed by size, then by the cell
/// of a grid to suit that size.
class BoxIndex {
 public:
  /// Indexes `box_of(0)` to `box_of(count - 1)`.
  template <typename BoxOf>
  void build(size_t count, const BoxOf& box_of);

  /// Calls `visit(index)` for at least the boxes that touch `area` and whose longer side is within the
  /// limits.
  template <typename Visit>
  void for_each_near(const Rect& area, double shortest, double longest, const Visit& visit) const;

 private:
  struct Entry {
    uint64_t key;
    uint32_t index;
    bool operator<(const Entry& other) const {
      return key != other.key ? key < other.key : index < other.index;
    }
  };

  // A box of class c has no side as long as 2^c, which is also the side of its grid's cells.
  static int class_of(double side) {
    return std::bit_width(static_cast<uint32_t>(std::clamp(side, 4.0, 0x1p29)));
  }
  static uint64_t key_of(int size_class, int64_t cell_x, int64_t cell_y) {
    constexpr int64_t kMiddle = int64_t{1} << 28;
    const auto field = [&](int64_t cell) {
      return static_cast<uint64_t>(std::clamp(cell + kMiddle, int64_t{0}, 2 * kMiddle - 1));
    };
    return static_cast<uint64_t>(size_class) << 58 | field(cell_y) << 29 | field(cell_x);
  }

  std::vector<Entry> entries_;
};

template <typename BoxOf>
void BoxIndex::build(size_t count, const BoxOf& box_of) {
  entries_.clear();
  for (uint32_t i = 0; i < count; ++i) {
    const Rect box = box_of(i);
    const int size_class = class_of(std::max(box.width, box.height));
    entries_.push_back({key_of(size_class, box.x >> size_class, box.y >> size_class), i});
  }
  std::sort(entries_.begin(), entries_.end());
}

template <typename Visit>
void BoxIndex::for_each_near(const Rect& area, double shortest, double longest, const Visit& visit) const {
  if (entries_.empty()) return;
  const int last_class = std::min(class_of(longest), static_cast<int>(entries_.back().key >> 58));
  for (int size_class = class_of(shortest); size_class <= last_class; ++size_class) {
    for (int y = (area.y >> size_class) - 1; y <= area.bottom() >> size_class; ++y) {
      const Entry first{key_of(size_class, (area.x >> size_class) - 1, y), 0};
      const uint64_t last = key_of(size_class, area.right() >> size_class, y);
      for (auto entry = std::lower_bound(entries_.begin(), entries_.end(), first);
           entry != entries_.end() && entry->key <= last; ++entry) {
        visit(entry->index);
      }
    }
  }
}

}  // namespace haarrier
