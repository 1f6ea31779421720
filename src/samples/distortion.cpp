#include "samples/distortion.h"

#include <cmath>

#include "image/resize.h"

namespace haarrier {
namespace {

// The surround is this even, compression noise included.
constexpr int kSurroundTolerance = 24;
// A detector's windows never lie exactly on the object, so its samples should not either.
constexpr double kMostZoom = 0.08;
constexpr double kMostShift = 0.04;

// How many transparent pixels are joined to the edge and are about the edge's usual grey.
size_t count_surround(const GrayImage& gray, const GrayImage& alpha) {
  std::vector<std::pair<int, int>> pending;
  std::vector<uint8_t> levels;
  for (int y = 0; y < gray.height; ++y) {
    const int step = y == 0 || y == gray.height - 1 ? 1 : std::max(gray.width - 1, 1);
    for (int x = 0; x < gray.width; x += step) {
      if (alpha.row(y)[x] != 0) continue;
      pending.emplace_back(x, y);
      levels.push_back(gray.row(y)[x]);
    }
  }
  if (levels.empty()) return 0;
  std::sort(levels.begin(), levels.end());
  const int usual = levels[levels.size() / 2];
  GrayImage closed = alpha;
  size_t count = 0;
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x < 0 || y < 0 || x == gray.width || y == gray.height || closed.row(y)[x] != 0 ||
        std::abs(gray.row(y)[x] - usual) > kSurroundTolerance)
      continue;
    closed.row(y)[x] = 1;
    ++count;
    pending.insert(pending.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
  }
  return count;
}

Box grown_to_shape(const Box& box, const Rect& shape) {
  const double scale = std::max(box.width / shape.width, box.height / shape.height);
  const double width = scale * shape.width;
  const double height = scale * shape.height;
  return {box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height};
}

}  // namespace

Mask mask_of(const GrayAndAlpha& picture, const ColorKey& key) {
  if (picture.alpha) return {*picture.alpha};
  GrayImage alpha = picture.gray;
  for (uint8_t& pixel : alpha.pixels) pixel = std::abs(pixel - key.level) <= key.tolerance ? 0 : 255;
  const size_t lost =
      std::count(alpha.pixels.begin(), alpha.pixels.end(), 0) - count_surround(picture.gray, alpha);
  return {std::move(alpha), 1.0 * lost / picture.gray.pixels.size()};
}

void paste_distorted(const Cutout& object, const Distortion& distortion, Framing framing, const Rect& target,
                     Random& random, GrayImage& background) {
  const Size size = object.size();
  Turn turn{random.within(distortion.most_turn.x)};
  turn.y = random.within(std::max(std::abs(distortion.most_turn.y) - std::abs(turn.x), 0.0));
  turn.z = random.within(distortion.most_turn.z);
  const Quad quad = project(size, turn, std::max(1.0 * size.width, size.height / 2.0) * random.uniform(2, 4));
  Box frame = bounds_of(framing == Framing::turned ? quad : project(size, {}, 1));
  if (framing == Framing::unturned) {
    const double zoom = 1 + random.within(kMostZoom);
    frame = {frame.x * zoom + frame.width * random.within(kMostShift),
             frame.y * zoom + frame.height * random.within(kMostShift), frame.width * zoom,
             frame.height * zoom};
  }
  const Tone tone{.offset = 1.0 * random.between(-distortion.most_brightening, distortion.most_brightening),
                  .inverted = random.chance(0.5) ? distortion.inversion != Inversion::never
                                                 : distortion.inversion == Inversion::always};
  object.paste(remapped(quad, grown_to_shape(frame, target), to_box(target)), background, tone);
}

GrayImage random_window(GrayView image, Size window, Random& random) {
  const double least = std::max(1.0 * window.width / image.width, 1.0 * window.height / image.height);
  const double scale = random.uniform(least, std::max(least, 1.0));
  const Size size{std::max(window.width, static_cast<int>(scale * image.width)),
                  std::max(window.height, static_cast<int>(scale * image.height))};
  return resize(image, size,
                {random.between(0, size.width - window.width), random.between(0, size.height - window.height),
                 window.width, window.height});
}

}  // namespace haarrier
