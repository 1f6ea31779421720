#include "detect/panel_sieve.h"

#include <bit>

namespace haarrier {
namespace {

// The share of the windows that a stage rejects. Putting off their panel by a stage saves as much of it.
constexpr double kDropOut = 0.4;
// Queueing has costs of its own, and the next panel may not be full.
constexpr double kStayBias = 1.2;
// What a stage costs a group, against a panel. Groups share the reading of its nodes.
constexpr double kGroupCost = 0.7;

}  // namespace

void PanelSieve::reset(const Filter& filter, const Tile& tile, int16_t* planes) {
  stages_ = filter.panel_stages;
  if (stages_.empty()) return;
  planes_ = planes;
  carried_sums_ = planes + kCarriedSums * tile.layout().table_size;
  const PanelLoad load(tile.layout().window, tile.has_tilted());
  filling_cycles_ = 3 * load.entries * load.spill() + 300;
  waiting_ = 0;
  if (queues_.size() <= stages_.size()) queues_.resize(stages_.size() + 1);
  for (std::vector<uint32_t>& queue : queues_) queue.clear();
  panel_.reset(tile, kWindowPlanes);
}

bool PanelSieve::should_take_over(int stage, size_t windows, size_t groups, bool is_last) const {
  if (stages_.empty()) return false;
  if (is_last && waiting_ == 0) windows = round_up(windows, panel_.lanes());
  const double cycles = stages_[stage].cycles;
  return windows * (kDropOut * filling_cycles_ + cycles) < groups * panel_.lanes() * kGroupCost * cycles;
}

void PanelSieve::enter(int stage, std::span<const Group> groups) {
  const size_t before = queues_[stage].size();
  list_windows(groups, queues_[stage]);
  waiting_ += queues_[stage].size() - before;
}

void PanelSieve::run(bool is_last, std::vector<uint32_t>& survivors) {
  if (stages_.empty()) return;
  const size_t fewest = is_last ? 1 : panel_.lanes();
  for (size_t stage = 0; stage < stages_.size() && waiting_ >= fewest; ++stage) {
    std::span<const uint32_t> rest = queues_[stage];
    while (rest.size() >= fewest) {
      const size_t count = std::min(panel_.lanes(), rest.size());
      waiting_ -= count;
      run_panel(rest.last(count), stage, !is_last || waiting_ > 0);
      rest = rest.first(rest.size() - count);
    }
    queues_[stage].resize(rest.size());
  }
  std::vector<uint32_t>& passed = queues_[stages_.size()];
  survivors.insert(survivors.end(), passed.begin(), passed.end());
  passed.clear();
}

// Goes on until so few are left that it pays to queue them for a fuller panel.
void PanelSieve::run_panel(std::span<const uint32_t> positions, size_t stage, bool more_will_come) {
  const size_t lanes = panel_.lanes();
  int16_t* norms = panel_.data() + kNorms * lanes;
  int16_t* sums = panel_.data() + kCarriedSums * lanes;
  for (size_t i = 0; i < positions.size(); ++i) norms[i] = planes_[positions[i]];
  if (stages_[stage].carry_gain != 0) {
    for (size_t i = 0; i < positions.size(); ++i) sums[i] = carried_sums_[positions[i]];
  }
  panel_.fill(positions);

  uint32_t live = UINT32_MAX >> (32 - positions.size());
  for (bool goes_on = true; goes_on;) {
    live = run_filter_on_panel(stages_[stage], panel_.data(), live);
    if (live == 0 || ++stage == stages_.size()) break;
    const double cycles = stages_[stage].cycles;
    goes_on = !more_will_come ||
              std::popcount(live) * (kDropOut * filling_cycles_ + cycles) * kStayBias > lanes * cycles;
  }
  for (; live != 0; live &= live - 1) {
    const int lane = std::countr_zero(live);
    queues_[stage].push_back(positions[lane]);
    if (stage == stages_.size()) continue;
    if (stages_[stage].carry_gain != 0) carried_sums_[positions[lane]] = sums[lane];
    ++waiting_;
  }
}

}  // namespace haarrier
