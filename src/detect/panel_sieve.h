#pragma once
#include <vector>

#include "detect/filter_kernel.h"
#include "detect/panel.h"

namespace haarrier {

/// Runs the filter on panels, once windows are too scattered for groups. They wait in a queue before each
/// stage, from which panels are filled. A rough model of costs says when to move them. It decides only how
/// fast a scan is, never what it finds.
class PanelSieve {
 public:
  /// `planes` are the Sieve's, where each window has its norm and its carried sum.
  void reset(const Filter& filter, const Tile& tile, int16_t* planes);

  /// Whether to take over before `stage`, with `windows` left in so many groups. If `is_last`, no more will
  /// come.
  bool should_take_over(int stage, size_t windows, size_t groups, bool is_last) const;
  void enter(int stage, std::span<const Group> groups);
  /// Runs the panels that are full, or all if `is_last`. Windows that pass are added to `survivors`.
  void run(bool is_last, std::vector<uint32_t>& survivors);

 private:
  void run_panel(std::span<const uint32_t> positions, size_t stage, bool more_will_come);

  std::span<const FilterStage> stages_;
  int16_t* planes_ = nullptr;
  int16_t* carried_sums_ = nullptr;
  double filling_cycles_ = 0;
  size_t waiting_ = 0;
  std::vector<std::vector<uint32_t>> queues_;  // The one after the last stage holds the survivors.
  Panel<int16_t> panel_;
};

}  // namespace haarrier
