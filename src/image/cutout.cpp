#include "image/cutout.h"

#include <cmath>

namespace haarrier {
namespace {

constexpr double kMostSamplesASide = 8;

double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

}  // namespace

Cutout::Cutout(GrayView gray, GrayView alpha) : levels_{{gray.size()}} {
  levels_[0].texels.reserve(static_cast<size_t>(gray.width) * gray.height);
  for (int y = 0; y < gray.height; ++y) {
    for (int x = 0; x < gray.width; ++x) {
      const float opacity = alpha.empty() ? 1 : alpha.row(y)[x] / 255.0F;
      levels_[0].texels.push_back({gray.row(y)[x] * opacity, opacity});
    }
  }
  while (std::min(levels_.back().size.width, levels_.back().size.height) > 1) {
    const Level& last = levels_.back();
    Level half{{(last.size.width + 1) / 2, (last.size.height + 1) / 2}};
    for (int y = 0; y < half.size.height; ++y) {
      for (int x = 0; x < half.size.width; ++x)
        half.texels.push_back(last.sample({(x + 0.5) / half.size.width, (y + 0.5) / half.size.height}));
    }
    levels_.push_back(std::move(half));
  }
}

Cutout::Texel Cutout::Level::sample(Point at) const {
  if (!(at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1)) return {};
  const double x = std::max(at.x * size.width - 0.5, 0.0);
  const double y = std::max(at.y * size.height - 0.5, 0.0);
  const auto column = static_cast<int>(x);
  const auto row = static_cast<int>(y);
  const auto mix = [](Texel a, Texel b, float share) {
    return Texel{a.gray + (b.gray - a.gray) * share, a.alpha + (b.alpha - a.alpha) * share};
  };
  const auto across = [&](int line) {
    const Texel* pair = &texels[static_cast<size_t>(line) * size.width + column];
    return mix(pair[0], pair[column + 1 < size.width], static_cast<float>(x - column));
  };
  return mix(across(row), across(std::min(row + 1, size.height - 1)), static_cast<float>(y - row));
}

void Cutout::paste(const Quad& quad, GrayImage& background, const Tone& tone) const {
  const Box covered = intersect(bounds_of(quad), to_box({0, 0, background.width, background.height}));
  if (covered.empty()) return;

  // The smallest level that still has two texels for each pixel, and enough samples to miss none of them.
  const double width = (distance(quad[0], quad[1]) + distance(quad[3], quad[2])) / 2;
  const double height = (distance(quad[0], quad[3]) + distance(quad[1], quad[2])) / 2;
  const Level* level = levels_.data();
  while (level != &levels_.back() && level[1].size.width >= 2 * width && level[1].size.height >= 2 * height)
    ++level;
  const double shrink = std::max(level->size.width / width, level->size.height / height);
  const auto side = static_cast<int>(std::clamp(std::ceil(shrink - 0.01), 1.0, kMostSamplesASide));

  const QuadToSquare to_square(quad);
  const double step = 1.0 / side;
  for (auto y = static_cast<int>(covered.y); y < std::min<double>(covered.bottom(), background.height); ++y) {
    for (auto x = static_cast<int>(covered.x); x < std::min<double>(covered.right(), background.width); ++x) {
      Texel sum;
      for (int down = 0; down < side; ++down) {
        for (int across = 0; across < side; ++across) {
          const Texel texel = level->sample(to_square(x + (across + 0.5) * step, y + (down + 0.5) * step));
          sum = {sum.gray + texel.gray, sum.alpha + texel.alpha};
        }
      }
      if (sum.alpha <= 0) continue;
      const double gray = std::clamp(tone.gain * sum.gray / sum.alpha + tone.offset, 0.0, 255.0);
      uint8_t& pixel = background.row(y)[x];
      pixel = static_cast<uint8_t>(
          std::rint(pixel + ((tone.inverted ? 255 - gray : gray) - pixel) * sum.alpha * step * step));
    }
  }
}

}  // namespace haarrier
