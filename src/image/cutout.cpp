#include "image/cutout.h"

#include <cmath>

namespace haarrier {
namespace {

constexpr double kMostSamplesASide = 8;

double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

}  // namespace

Cutout::Cutout(GrayView gray, GrayView alpha) {
  levels_.emplace_back(gray.size(), [&](int x, int y) {
    const float opacity = alpha.empty() ? 1 : alpha.row(y)[x] / 255.0F;
    return Texel{gray.row(y)[x] * opacity, opacity};
  });
  for (Size size = gray.size(); std::min(size.width, size.height) > 1;) {
    size = {(size.width + 1) / 2, (size.height + 1) / 2};
    Texture half(size, [&](int x, int y) {
      return levels_.back().sample({(x + 0.5) / size.width, (y + 0.5) / size.height});
    });
    levels_.push_back(std::move(half));
  }
}

void Cutout::paste(const Quad& quad, GrayImage& background, const Tone& tone) const {
  const Box covered = intersect(bounds_of(quad), to_box({0, 0, background.width, background.height}));
  if (covered.empty()) return;

  // The smallest level that still has two texels for each pixel, and enough samples to miss none of them.
  const double width = (distance(quad[0], quad[1]) + distance(quad[3], quad[2])) / 2;
  const double height = (distance(quad[0], quad[3]) + distance(quad[1], quad[2])) / 2;
  const Texture* level = levels_.data();
  while (level != &levels_.back() && level[1].size().width >= 2 * width &&
         level[1].size().height >= 2 * height)
    ++level;
  const double shrink = std::max(level->size().width / width, level->size().height / height);
  const auto side = static_cast<int>(std::clamp(std::ceil(shrink - 0.01), 1.0, kMostSamplesASide));

  const QuadToSquare to_square(quad);
  const double step = 1.0 / side;
  const auto left = static_cast<int>(covered.x);
  std::vector<Texel> sums(std::min(static_cast<int>(std::ceil(covered.right())), background.width) - left);
  for (auto y = static_cast<int>(covered.y); y < std::min<double>(covered.bottom(), background.height); ++y) {
    sum_samples(*level, to_square, left, y, side, sums);
    for (size_t x = 0; x < sums.size(); ++x) {
      const Texel sum = sums[x];
      if (sum.alpha <= 0) continue;
      const double gray = std::clamp(tone.gain * sum.gray / sum.alpha + tone.offset, 0.0, 255.0);
      uint8_t& pixel = background.row(y)[left + x];
      pixel = static_cast<uint8_t>(
          std::rint(pixel + ((tone.inverted ? 255 - gray : gray) - pixel) * sum.alpha * step * step));
    }
  }
}

}  // namespace haarrier
