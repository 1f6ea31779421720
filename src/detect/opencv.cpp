#include "haarrier/opencv.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/group_opencv.h"
#include "haarrier/error.h"
#include "image/level_map.h"

namespace haarrier {
namespace {

std::array<size_t, 256> count_levels(GrayView image) {
  // Neighbours are often equal, and would wait for each other in one table.
  std::array<std::array<size_t, 256>, 4> tables{};
  for (int y = 0; y < image.height; ++y) {
    const uint8_t* row = image.row(y);
    int x = 0;
    for (; x + 4 <= image.width; x += 4) {
      for (int i = 0; i < 4; ++i) ++tables[i][row[x + i]];
    }
    for (; x < image.width; ++x) ++tables[0][row[x]];
  }
  for (int level = 0; level < 256; ++level)
    tables[0][level] += tables[1][level] + tables[2][level] + tables[3][level];
  return tables[0];
}

}  // namespace

void equalize_histogram(GrayView image, uint8_t* out) {
  if (image.empty()) return;
  const std::array<size_t, 256> counts = count_levels(image);
  const size_t darkest = std::ranges::find_if(counts, [](size_t n) { return n > 0; }) - counts.begin();
  const size_t others = static_cast<size_t>(image.width) * image.height - counts[darkest];

  LevelMap levels{};
  if (others == 0) {
    levels[darkest] = darkest;
  } else {
    const float gain = 255.0F / static_cast<float>(others);
    for (size_t level = darkest + 1, below = 0; level < 256; ++level) {
      below += counts[level];
      levels[level] = std::min(std::lrintf(static_cast<float>(below) * gain), 255L);
    }
  }
  map_levels(image, levels, out);
}

GrayImage equalize_histogram(GrayView image) {
  GrayImage result(image.size());
  equalize_histogram(image, result.pixels.data());
  return result;
}

std::vector<Detection> group_rectangles(std::span<const Rect> boxes, int min_neighbors, double tolerance) {
  // Within these limits, no edge leaves the range of int.
  constexpr int kFarthest = 1 << 22;
  constexpr double kLoosest = 100;
  if (!(tolerance >= 0 && tolerance <= kLoosest)) {
    throw Error("", fmt::format("the tolerance is {}, but it must be from 0 to {}", tolerance, kLoosest),
                "try 0.2");
  }
  std::vector<Detection> windows;
  for (const Rect& box : boxes) {
    if (std::min(box.width, box.height) < 0 || std::min(box.x, box.y) < -kFarthest ||
        std::max({box.x, box.y, box.width, box.height}) > kFarthest) {
      throw Error("", fmt::format("{} {} {} {} is no box in an image", box.x, box.y, box.width, box.height),
                  fmt::format("a box is x, y, width and height, each up to {}", kFarthest));
    }
    windows.push_back({.box = box, .neighbors = 1});
  }
  std::vector<Detection> clusters;
  group_like_opencv(windows, min_neighbors, tolerance, clusters);
  return clusters;
}

}  // namespace haarrier
