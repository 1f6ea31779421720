#pragma once
#include <functional>
#include <string>
#include <vector>

#include "timing.h"

namespace haarrier::bench {

/// What ours is timed against, and the ratio that is wanted.
struct Baseline {
  const char* name;
  double goal;
};

inline constexpr Baseline kOpenCvDetection{"OpenCV", 5};
inline constexpr Baseline kOpenCv{"OpenCV", 2};
/// Work that ours cannot avoid. Half as much again on top of it is accepted.
constexpr Baseline floor_of(const char* name) { return {name, 1 / 1.5}; }

/// Races rows one by one, then prints them with the furthest from its goal first.
class Table {
 public:
  /// Only rows whose name holds `filter` are run.
  explicit Table(std::string filter) : filter_(std::move(filter)) {}

  bool wants(const std::string& name) const { return name.find(filter_) != std::string::npos; }
  /// Quick work is repeated, for about a second in all. `check` follows, and throws if the results differ.
  void race(const std::string& name, Baseline baseline, const std::function<void()>& theirs,
            const std::function<void()>& ours, const std::function<void()>& check = {});
  void print();

 private:
  struct Row {
    std::string name;
    Baseline baseline;
    Times times;
  };

  std::string filter_;
  std::vector<Row> rows_;
};

}  // namespace haarrier::bench
