#include "detect/sieve.h"

#include <bit>

#include "detect/planes.h"

namespace haarrier {
namespace {

// OpenCV ignores windows whose standard deviation is 10 or less. Between these norms only the Judge knows.
constexpr int kSurelyFlat = static_cast<int>(10 * kNormsPerGrayLevel * (1 - kNormError));
constexpr int kMaybeFlat = static_cast<int>(10 * kNormsPerGrayLevel * (1 + kNormError)) + 1;

}  // namespace

void Sieve::reset(const Filter& filter, const std::vector<std::vector<int>>& children,
                  const TileLayout& layout, const Tile& tile, int step, bool needs_contrast) {
  filter_ = &filter;
  children_ = &children;
  layout_ = &layout;
  tile_ = &tile;
  step_ = step;
  lanes_ = filter_lanes();
  needs_contrast_ = needs_contrast;
  rows_done_ = 0;
  planes_.reserve((kWindowPlanes + filter.planes.size()) * layout.table_size);
}

void Sieve::begin_band(int last_y) {
  groups_.clear();
  const int end = last_y + layout_->window.height + 1;
  int16_t* out = &planes_[kWindowPlanes * layout_->table_size];
  for (const IntegralPlane& plane : filter_->planes) {
    const uint32_t* table = tile_->tables() + plane.table * layout_->table_size;
    for (int row = rows_done_ * layout_->stride; row < end * layout_->stride; row += layout_->stride) {
      narrow_row(table + row, tile_->width() + 1, plane.shift, step_, layout_->stride / 2, out + row);
    }
    out += layout_->table_size;
  }
  rows_done_ = end;
}

void Sieve::add_row(int y, int count) {
  const auto row = static_cast<uint32_t>(y * layout_->stride);
  if (needs_contrast_) measure_norms(*layout_, tile_->tables() + row, count, step_, &planes_[row]);
  const size_t first = groups_.size();
  groups_.resize(first + divide_up(count, lanes_));
  Group* group = &groups_[first];
  for (int i = 0; i < count; i += lanes_)
    *group++ = {row + i, UINT32_MAX >> (32 - std::min(lanes_, count - i))};
}

std::span<const uint32_t> Sieve::run() {
  survivors_.clear();
  first_failures_.clear();
  if (needs_contrast_) keep_norms_above(kSurelyFlat, planes_.data(), groups_);
  std::erase_if(groups_, [](const Group& group) { return group.live == 0; });
  sift(-1, 0);
  if (!std::is_sorted(survivors_.begin(), survivors_.end())) std::sort(survivors_.begin(), survivors_.end());
  survivors_.erase(std::unique(survivors_.begin(), survivors_.end()), survivors_.end());
  return survivors_;
}

// Takes the groups from `first` on, which have passed `parent`, through the stages below it, and pops them.
void Sieve::sift(int parent, size_t first) {
  const auto run_stage = [&](int stage, size_t from) {
    const std::span groups = std::span(groups_).subspan(from);
    const bool is_only_first = parent < 0 && (*children_)[0].size() == 1;
    if (is_only_first) {
      first_failures_.assign(groups.begin(), groups.end());
      if (needs_contrast_) keep_norms_above(kMaybeFlat, planes_.data(), first_failures_);
    }
    run_filter_stage(filter_->stages_by_step[step_ - 1][stage], planes_.data(), layout_->table_size, groups);
    if (is_only_first) {
      for (size_t i = 0; i < groups.size(); ++i) first_failures_[i].live &= ~groups[i].live;
    }
    repack(from);
  };
  while (groups_.size() > first && !(*children_)[parent + 1].empty()) {
    const std::vector<int>& next = (*children_)[parent + 1];
    for (size_t branch = 0; branch + 1 < next.size(); ++branch) {
      const size_t copy = groups_.size();
      groups_.resize(2 * copy - first);
      std::copy_n(&groups_[first], copy - first, &groups_[copy]);
      run_stage(next[branch], copy);
      sift(next[branch], copy);
    }
    run_stage(next.back(), first);
    parent = next.back();
  }
  for (const Group& group : std::span(groups_).subspan(first)) {
    for (uint32_t live = group.live; live != 0; live &= live - 1) {
      survivors_.push_back(group.position + std::countr_zero(live));
    }
  }
  groups_.resize(first);
}

// Slides each group to its first live window, where it absorbs what it can of the next, and drops the empty
// ones. Which those are is a coin toss, so there are no branches.
void Sieve::repack(size_t first) {
  Group* const begin = groups_.data() + first;
  Group* end = begin;
  for (const Group group : std::span(groups_).subspan(first)) {
    const int gap = std::countr_zero(group.live | uint64_t{1} << 32);
    *end = {group.position + gap, static_cast<uint32_t>(uint64_t{group.live} >> gap)};
    end += group.live != 0;
  }
  Group* out = begin;
  if (end != begin) {
    const uint32_t lanes = lanes_;
    const uint32_t all = UINT32_MAX >> (32 - lanes);
    Group open = *begin;
    for (const Group next : std::span(begin + 1, end)) {
      const uint32_t distance = std::min(next.position - open.position, lanes);
      const uint64_t moved = uint64_t{next.live} << distance;
      open.live |= moved & all;
      *out = open;
      const uint64_t rest = moved >> lanes;
      const int gap = std::countr_zero(rest | uint64_t{1} << 32);
      const uint32_t keep = rest == 0 ? UINT32_MAX : 0;
      open.position = (open.position & keep) | ((next.position + lanes - distance + gap) & ~keep);
      open.live = (open.live & keep) | static_cast<uint32_t>(rest >> gap);
      out += rest != 0;
    }
    *out++ = open;
  }
  groups_.resize(out - groups_.data());
}

int Sieve::known_failures_before(uint32_t position) const {
  auto group = std::partition_point(first_failures_.begin(), first_failures_.end(),
                                    [&](const Group& g) { return g.position < position; });
  uint32_t start = position;
  while (group != first_failures_.begin()) {
    --group;
    const uint32_t distance = start - group->position;
    if (distance > static_cast<uint32_t>(lanes_)) break;
    start -= std::countl_one(group->live << (32 - distance));
    if (start != group->position) break;
  }
  return static_cast<int>(position - start);
}

}  // namespace haarrier
