#include "detect/landmark.h"

#include <climits>
#include <cstring>

namespace haarrier {

Landmark::Landmark(const Mipmap& image, const Box& box) : box_(box) {
  image.sample(place_over(box, {kSide, kSide}), {kSide, kSide}, picture_.data());
}

void Landmark::follow(const Mipmap& image) {
  constexpr int kReach = 9;
  constexpr int kField = kSide + 2 * kReach;
  constexpr int kCostOfStep = 12;  // Or noise would move a box over plain ground.
  const Placement place = place_over(box_, {kSide, kSide});
  std::array<uint8_t, kField * kField> field{};
  image.sample(place, {kField, kField}, field.data());

  int least = INT_MAX;
  const Box start = box_;
  for (int dx = -kReach; dx <= kReach; ++dx) {
    // With a strip's rows end to end, each comparison is one run of bytes, which compilers vectorise.
    std::array<uint8_t, kSide * kField> strip{};
    for (int y = 0; y < kField; ++y) std::memcpy(&strip[y * kSide], &field[y * kField + kReach + dx], kSide);
    for (int dy = -kReach; dy <= kReach; ++dy) {
      const uint8_t* seen = &strip[(kReach + dy) * kSide];
      int cost = kCostOfStep * (std::abs(dx) + std::abs(dy));
      for (size_t i = 0; i < picture_.size(); ++i) cost += std::abs(seen[i] - picture_[i]);
      if (cost >= least) continue;
      least = cost;
      box_.x = start.x + dx * place.column_dx;
      box_.y = start.y + dy * place.row_dy;
    }
  }
}

}  // namespace haarrier
