#include "detect/panel.h"

#include <utility>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/panel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
#if HAARRIER_VECTORS
namespace {

// Each lane's byte number `index`.
template <typename D>
HWY_INLINE hn::Vec<D> byte_of(D d, hn::Vec<D> lanes, int index) {
  constexpr int kLast = sizeof(hn::TFromD<D>) - 1;
  const auto shifted = index == 0 ? lanes : hn::ShiftRightSame(lanes, 8 * index);
  return index == kLast ? shifted : hn::And(shifted, hn::Set(d, 255));
}

// Goes down a strip of columns with their sums in registers. `out` is the entry left of its first row.
template <typename T, int Columns>
void integrate_strip(GrayView pixels, const uint32_t* starts, int row_step, T* out) {
  const hn::ScalableTag<T> d;
  hn::Vec<decltype(d)> columns[Columns];
  HAARRIER_EACH(x, Columns) columns[x] = hn::Zero(d);
  for (int y = 0; y < pixels.height; ++y, out += row_step) {
    hn::Vec<decltype(d)> packed[16 / sizeof(T)];
    load_transposed(d, pixels.row(y), starts, packed);
    auto sum = hn::Load(d, out);
    HAARRIER_EACH(x, Columns) {
      columns[x] = hn::Add(columns[x], byte_of(d, packed[x / sizeof(T)], x % sizeof(T)));
      sum = hn::Add(sum, columns[x]);
      hn::Store(sum, d, out + (x + 1) * hn::MaxLanes(d));
    }
  }
}

// The recurrence of integrate_tilted_rows.
template <typename T>
HWY_INLINE void tilt_panel_row(const T* sums, int width, int row_step, T* out) {
  const hn::ScalableTag<T> d;
  constexpr int kLanes = hn::MaxLanes(d);
  auto left = hn::Load(d, out - row_step);
  auto middle = hn::Load(d, out - row_step + kLanes);
  auto before = hn::Zero(d);
  for (int at = kLanes; at < width * kLanes; at += kLanes) {
    const auto two_rows = hn::Sub(hn::Load(d, sums + at), hn::Load(d, sums + at - 2 * row_step));
    const auto right = hn::Load(d, out + at - row_step + kLanes);
    const auto diamond = hn::Sub(hn::Sub(two_rows, before), hn::Load(d, out + at - 2 * row_step));
    hn::Store(hn::Add(hn::Add(left, right), diamond), d, out + at);
    left = middle;
    middle = right;
    before = two_rows;
  }
}

template <typename T>
void fill_panel(const Tile& tile, std::span<const uint32_t> positions, T* sums) {
  constexpr int kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  const Size window = tile.layout().window;
  const Pitches pitches = panel_pitches(window);
  const int row_step = pitches.row / kPanelUnitsPerEntry * kLanes;

  uint32_t starts[kLanes + 1] = {};
  for (size_t lane = 0; lane < positions.size(); ++lane) {
    const Corner corner = tile.corner_at(positions[lane]);
    starts[transposed_slot<T, kLanes>(lane)] = corner.y * tile.pixels().stride + corner.x;
  }
  constexpr int kMostColumns = HWY_TARGET == HWY_AVX3 ? 16 : 8;  // As the registers allow.
  constexpr std::array kStrips = {integrate_strip<T, 4>, integrate_strip<T, 8>, integrate_strip<T, 12>,
                                  integrate_strip<T, 16>};
  for (int x = 0; x < window.width; x += kMostColumns) {
    const int columns = std::min(kMostColumns, round_up(window.width - x, 4));
    kStrips[columns / 4 - 1]({tile.pixels().pixels + x, columns, window.height, tile.pixels().stride}, starts,
                             row_step, sums + row_step + x * kLanes);
  }
  for (int y = 2; tile.has_tilted() && y <= window.height; ++y) {
    T* row = sums + y * row_step;
    tilt_panel_row(row, window.width, row_step, row + kTilted * pitches.table / kPanelUnitsPerEntry * kLanes);
  }
}

}  // namespace

void fill_any_panel(const Tile& tile, std::span<const uint32_t> positions, size_t entry_size, void* sums) {
  entry_size == 2 ? fill_panel(tile, positions, static_cast<uint16_t*>(sums))
                  : fill_panel(tile, positions, static_cast<uint32_t*>(sums));
}

int vector_bytes() { return hn::MaxLanes(hn::ScalableTag<uint8_t>()); }

#endif
}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void fill_any_panel(const Tile& tile, std::span<const uint32_t> positions, size_t entry_size, void* sums) {
  HAARRIER_VECTOR_ONLY_KERNEL(fill_any_panel)(tile, positions, entry_size, sums);
}

int vector_bytes() {
  const auto kernel = HAARRIER_VECTOR_ONLY_KERNEL(vector_bytes);
  return kernel ? kernel() : 0;
}

template <typename Entry>
void Panel<Entry>::reset(const Tile& tile, int spare) {
  tile_ = &tile;
  lanes_ = vector_bytes() / sizeof(Entry);
  const int entries = panel_pitches(tile.layout().window).table / kPanelUnitsPerEntry;
  tables_ = entries_.reserve((spare + entries * (tile.has_tilted() ? 2 : 1)) * lanes_) + spare * lanes_;
  is_clear_ = false;
}

template <typename Entry>
void Panel<Entry>::fill(std::span<const uint32_t> positions) {
  // Every window has zeros along the top and the left.
  if (!std::exchange(is_clear_, true)) {
    const Size window = tile_->layout().window;
    const size_t row_step = panel_pitches(window).row / kPanelUnitsPerEntry * lanes_;
    std::fill_n(tables_, row_step, 0);
    for (int y = 1; y <= window.height; ++y) std::fill_n(tables_ + y * row_step, lanes_, 0);
  }
  fill_any_panel(*tile_, positions, sizeof(Entry), tables_);
}

template class Panel<int16_t>;
template class Panel<int32_t>;

}  // namespace haarrier
#endif
