#include "report/feature_picture.h"

namespace haarrier {
namespace {

constexpr uint8_t kWhite = 255;
constexpr int kHogBins = 9;

void fill(GrayImage& picture, const Rect& rect, uint8_t gray) {
  const Rect inside = intersect(rect, {0, 0, picture.width, picture.height});
  for (int y = inside.y; y < inside.bottom(); ++y) std::fill_n(picture.row(y) + inside.x, inside.width, gray);
}

// It hangs from its top corner: its width runs down to the right, and its height down to the left.
void fill_tilted(GrayImage& picture, const Rect& rect, uint8_t gray) {
  for (int down = 0; down < rect.width + rect.height; ++down) {
    const int left = std::max(-down, down - 2 * rect.height);
    const int right = std::min(down, 2 * rect.width - down);
    fill(picture, {rect.x + left, rect.y + down, right - left, 1}, gray);
  }
}

void paint_grid(GrayImage& picture, const Rect& cell, int side, int filled) {
  for (int i = 0; i <= side; ++i) {
    fill(picture, {cell.x + i * cell.width - 1, cell.y, 2, side * cell.height}, kWhite);
    fill(picture, {cell.x, cell.y + i * cell.height - 1, side * cell.width, 2}, kWhite);
  }
  fill(picture,
       {cell.x + filled % side * cell.width, cell.y + filled / side * cell.height, cell.width, cell.height},
       kWhite);
}

}  // namespace

void paint_feature(GrayImage& picture, int zoom, FeatureKind kind, const Feature& feature) {
  const auto zoomed = [&](const Rect& r) {
    return Rect{zoom * r.x, zoom * r.y, zoom * r.width, zoom * r.height};
  };
  if (kind == FeatureKind::lbp) return paint_grid(picture, zoomed(feature.parts[0].rect), 3, 4);
  if (kind == FeatureKind::hog)
    return paint_grid(picture, zoomed(feature.parts[0].rect), 2, feature.component / kHogBins);
  for (const WeightedRect& part : feature.parts)
    (feature.tilted ? fill_tilted : fill)(picture, zoomed(part.rect), part.weight < 0 ? kWhite : 0);
}

}  // namespace haarrier
