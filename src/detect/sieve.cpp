#include "detect/sieve.h"

#include <bit>
#include <utility>

#include "detect/planes.h"

namespace haarrier {
namespace {

// OpenCV ignores windows whose standard deviation is 10 or less. Between these norms only the Judge knows.
constexpr int kSurelyFlat = static_cast<int>(10 * kNormsPerGrayLevel * (1 - kNormError));
constexpr int kMaybeFlat = static_cast<int>(10 * kNormsPerGrayLevel * (1 + kNormError)) + 1;

constexpr int kEntriesAtOnce = 2048;

}  // namespace

void Sieve::reset(const PreparedCascade& prepared, Tile& tile, bool drops_skipped) {
  prepared_ = &prepared;
  tile_ = &tile;
  lanes_ = vector_bytes() / static_cast<int>(sizeof(int16_t));
  needs_contrast_ = prepared.cascade.kind == FeatureKind::haar;
  drops_skipped_ = drops_skipped;
  rows_done_ = 0;
  planes_.reserve((kWindowPlanes + prepared.filter.planes.size()) * prepared.layout.table_size);
  first_failures_.clear();
  survivors_.clear();
  panels_.reset(prepared.filter, tile, planes_.data());
}

// A few rows at a time, so that they are read while still in the nearest cache.
void Sieve::make_planes(int last_y) {
  const TileLayout& layout = prepared_->layout;
  const int end = last_y + layout.window.height + 1;
  const int rows = std::max(1, kEntriesAtOnce / tile_->pixels().width);
  while (rows_done_ < end) {
    const int first = std::exchange(rows_done_, std::min(rows_done_ + rows, end));
    tile_->extend_to(rows_done_ - 1 - layout.window.height);
    int16_t* out = &planes_[kWindowPlanes * layout.table_size];
    for (const IntegralPlane& plane : prepared_->filter.planes) {
      narrow_rows(*tile_, plane, first, rows_done_, out);
      out += layout.table_size;
    }
  }
}

void Sieve::sift_band(int top, int last, int columns, bool is_last,
                      const std::function<bool(int, int)>& wanted) {
  panels_.run(/*is_last=*/false, survivors_);
  make_planes(last);
  is_aligned_ = lanes_ * sizeof(int16_t) == kVectorBytes;
  is_last_band_ = is_last;
  groups_.resize(((last - top) / tile_->step() + 1) * divide_up(columns, lanes_));
  Group* group = groups_.data();
  for (int y = top; y <= last; y += tile_->step()) {
    for (int column = 0; column < columns; column += lanes_, ++group) {
      const int count = std::min(lanes_, columns - column);
      *group = {static_cast<uint32_t>(y * prepared_->layout.stride + column), UINT32_MAX >> (32 - count)};
      for (int i = 0; wanted && i < count; ++i) group->live ^= uint32_t{!wanted(column + i, y)} << i;
    }
  }
  if (needs_contrast_) {
    measure_norms(*tile_, top, last, columns, planes_.data());
    keep_norms_above(kSurelyFlat, planes_.data(), groups_);
  }
  drop_empty(0);
  sift(-1, 0);
}

std::vector<uint32_t>& Sieve::finish() {
  panels_.run(/*is_last=*/true, survivors_);
  std::ranges::sort(survivors_);
  // A window may pass several branches.
  survivors_.erase(std::unique(survivors_.begin(), survivors_.end()), survivors_.end());
  return survivors_;
}

// Runs a stage on the groups from `first` on, and returns how many windows are left in them.
size_t Sieve::run_stage(int stage, size_t first) {
  const std::span groups = std::span(groups_).subspan(first);
  std::span<Group> failures;
  if (stage == 0 && prepared_->children[0].size() == 1) {
    first_failures_.insert(first_failures_.end(), groups.begin(), groups.end());
    failures = std::span(first_failures_).last(groups.size());
    if (needs_contrast_) keep_norms_above(kMaybeFlat, planes_.data(), failures);
  }
  const FilterStage& filter = prepared_->filter.stages_by_step[tile_->step() - 1][stage];
  const bool settles_skips = drops_skipped_ && !failures.empty() && filter.sure_limit < INT16_MAX;
  if (settles_skips) sure_passes_.resize(groups.size());
  size_t live = run_filter_stage(filter, planes_.data(), prepared_->layout.table_size,
                                 is_aligned_ && !filter.aligned_stumps.nodes.empty(), groups,
                                 settles_skips ? sure_passes_.data() : nullptr);
  for (size_t i = 0; i < failures.size(); ++i) failures[i].live &= ~groups[i].live;
  if (settles_skips) live -= drop_skipped(failures, groups);
  drop_empty(first);
  return live;
}

// A window is skipped if it follows an odd run of failures that itself follows a sure pass. Adding a run's
// first bit to it carries over to the bit after it, and the parity of those two places is that of its length.
// Returns about how many were dropped.
size_t Sieve::drop_skipped(std::span<const Group> failures, std::span<Group> groups) const {
  constexpr uint64_t kEven = 0x5555555555555555;
  size_t dropped = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    // The group before comes along, so that runs may begin there.
    const uint64_t adjoins = i > 0 && groups[i - 1].position + lanes_ == groups[i].position;
    const uint64_t failed = uint64_t{failures[i].live} << lanes_ | failures[i - adjoins].live * adjoins;
    const uint64_t passed = uint64_t{sure_passes_[i]} << lanes_ | sure_passes_[i - adjoins] * adjoins;
    const uint64_t starts = passed << 1 & failed;
    const uint64_t skipped =
        (((failed + (starts & kEven)) & ~kEven) | ((failed + (starts & ~kEven)) & kEven)) & ~failed;
    const uint32_t lost = groups[i].live & static_cast<uint32_t>(skipped >> lanes_);
    groups[i].live &= ~lost;
    dropped += lost != 0;
  }
  return dropped;
}

// Takes the groups from `first` on, which have passed `parent`, through the stages below it, and pops them.
void Sieve::sift(int parent, size_t first) {
  const std::vector<std::vector<int>>& children = prepared_->children;
  const std::vector<FilterStage>& stages = prepared_->filter.stages_by_step[0];
  for (size_t live = lanes_ * (groups_.size() - first);
       groups_.size() > first && !children[parent + 1].empty();) {
    const std::vector<int>& next = children[parent + 1];
    const int stage = next.back();
    const bool is_past_end = stage == std::ssize(stages);
    if (is_past_end && stage >= std::ssize(prepared_->filter.panel_stages)) break;
    if (!is_past_end) merge_if_sparse(stages[stage], live, first);
    if (is_past_end || panels_.should_take_over(stage, live, groups_.size() - first, is_last_band_)) {
      panels_.enter(stage, std::span(groups_).subspan(first));
      groups_.resize(first);
      return;
    }

    for (size_t branch = 0; branch + 1 < next.size(); ++branch) {
      const size_t copy = groups_.size();
      groups_.resize(2 * copy - first);
      std::copy_n(&groups_[first], copy - first, &groups_[copy]);
      run_stage(next[branch], copy);
      sift(next[branch], copy);
    }
    live = run_stage(stage, first);
    parent = stage;
  }
  list_windows(std::span(groups_).subspan(first), survivors_);
  groups_.resize(first);
}

// Merging takes as long as a Haar node, and gains little while the groups are well filled.
void Sieve::merge_if_sparse(const FilterStage& next, size_t live, size_t first) {
  const size_t work = (next.stumps.nodes.size() + next.tree_nodes.size()) * (next.is_lbp ? 2 : 1);
  const size_t sparseness = is_aligned_ && !next.aligned_stumps.nodes.empty() ? 8 : 2;
  if (work >= 8 && sparseness * live < lanes_ * (groups_.size() - first)) merge_neighbors(first);
}

// Which groups go, here and below, is a coin toss, so there are no branches.
void Sieve::drop_empty(size_t first) {
  Group* out = groups_.data() + first;
  for (const Group group : std::span(groups_).subspan(first)) {
    *out = group;
    out += group.live != 0;
  }
  groups_.resize(out - groups_.data());
}

// Slides each group to its first live window, where it absorbs what it can of the next.
void Sieve::merge_neighbors(size_t first) {
  const auto slid = [](Group group) {
    const int gap = std::countr_zero(group.live | 1U << 31);
    return Group{group.position + gap, group.live >> gap};
  };
  is_aligned_ = false;
  const uint32_t lanes = lanes_;
  const uint32_t all = UINT32_MAX >> (32 - lanes);
  Group* out = groups_.data() + first;
  Group open = slid(*out);
  for (const Group group : std::span(groups_).subspan(first + 1)) {
    const Group next = slid(group);
    const uint32_t distance = std::min(next.position - open.position, lanes);
    const uint64_t moved = uint64_t{next.live} << distance;
    open.live |= moved & all;
    *out = open;
    const Group rest = slid({next.position + lanes - distance, static_cast<uint32_t>(moved >> lanes)});
    const uint32_t absorbed = rest.live == 0 ? UINT32_MAX : 0;
    open = {(open.position & absorbed) | (rest.position & ~absorbed), (open.live & absorbed) | rest.live};
    out += rest.live != 0;
  }
  *out++ = open;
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
