#include "detect/tile.h"

#include <bit>

#include "image/integral.h"

namespace haarrier {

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
  if (kind == FeatureKind::haar)
    std::fill_n(column_squares_.reserve(pixels.width + kVectorBytes), pixels.width + 1, 0);
}

void Tile::extend_to(int y) {
  const IntegralJob job{pixels_, rows_done_, y + layout_->window.height,
                        static_cast<size_t>(layout_->stride)};
  if (job.end <= job.first) return;
  rows_done_ = job.end;
  if (kind_ == FeatureKind::hog) {
    for (int i = job.first; i < job.end; ++i) {
      integrate_gradient_row(pixels_.row(i), pixels_.stride, pixels_.width, gradient_gain(layout_->window),
                             row(0, i), row(0, i + 1), layout_->table_size);
    }
    return;
  }
  integrate_rows(job, row(kUpright, 0));
  if (tilted_) integrate_tilted_rows(job, row(kUpright, 0), row(kTilted, 0));
  if (kind_ == FeatureKind::haar)
    integrate_squares(job, interior_of(layout_->window).height, step_, column_squares_.data(),
                      row(kSquares, 0));
}

}  // namespace haarrier
