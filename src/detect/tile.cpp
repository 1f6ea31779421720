#include "detect/tile.h"

#include <bit>

#include "image/integral.h"

namespace haarrier {
namespace {

template <typename T>
void clear(Buffer<T>& buffer, size_t count) {
  std::fill_n(buffer.reserve(count + kVectorBytes), count + kVectorBytes, 0);
}

}  // namespace

float gradient_gain(Size window) {
  constexpr uint32_t kLongestGradient = 361;
  const uint32_t room = INT32_MAX / kLongestGradient / window.width / window.height;
  return static_cast<float>(std::bit_floor(std::clamp(room, 1U, 4096U)));
}

void Tile::reset(const TileLayout& layout, FeatureKind kind, bool tilted, GrayView pixels, int step) {
  layout_ = &layout;
  kind_ = kind;
  tilted_ = tilted;
  pixels_ = pixels;
  step_ = step;
  row_reciprocal_ = (uint64_t{1} << kReciprocalBits) / layout.stride + 1;
  rows_done_ = 0;
  const int tables = kind == FeatureKind::hog ? kGradientBins + 1 : kSquares + 1;
  tables_.reserve(static_cast<size_t>(tables) * layout.table_size);
  for (int table = 0; table < tables; ++table) std::fill_n(row(table, 0), pixels.width + 1, 0);
  clear(column_squares_, pixels.width);
  clear(black_row_, pixels.width);
}

void Tile::extend_to(int y) {
  for (; rows_done_ < y + layout_->window.height; ++rows_done_) add_row(rows_done_);
}

void Tile::add_row(int y) {
  const uint8_t* pixels = pixels_.row(y);
  if (kind_ == FeatureKind::hog) {
    integrate_gradient_row(pixels, pixels_.stride, pixels_.width, gradient_gain(layout_->window), row(0, y),
                           row(0, y + 1), layout_->table_size);
    return;
  }
  integrate_row(pixels, pixels_.width, row(kUpright, y), row(kUpright, y + 1));
  if (kind_ == FeatureKind::lbp) return;

  if (tilted_ && y > 0)
    integrate_tilted_row(row(kUpright, y + 1), pixels_.width, layout_->stride, row(kTilted, y + 1));
  const int interior_rows = interior_of(layout_->window).height;
  slide_squares(pixels, y >= interior_rows ? pixels_.row(y - interior_rows) : black_row_.data(),
                pixels_.width, column_squares_.data());
  const int window_y = y - interior_rows;
  if (window_y >= 0 && (window_y & (step_ - 1)) == 0)
    running_sum(column_squares_.data(), pixels_.width, row(kSquares, window_y));
}

}  // namespace haarrier
