#pragma once
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace haarrier {

/// Seeded random numbers (SplitMix64). The standard library's distributions differ between
/// implementations, and a seed must give the same model everywhere. For the same reason, never draw twice
/// among one call's arguments or one operator's operands: compilers choose their order.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// A stream of its own for job `index`, so that results do not depend on which thread runs the job.
  Random fork(uint64_t index) const { return Random(Random(state_ ^ Random(index).next()).next()); }

  /// From 0 to count - 1.
  size_t below(size_t count) { return ((next() >> 32) * count) >> 32; }
  /// Both ends included.
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  double uniform(double low = 0, double high = 1) { return low + (high - low) * (next() >> 11) * 0x1p-53; }
  /// From -reach to reach.
  double within(double reach) { return uniform(-reach, reach); }
  bool chance(double probability) { return uniform() < probability; }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace haarrier
