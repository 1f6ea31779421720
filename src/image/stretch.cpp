#include "image/stretch.h"

#include <cmath>

#include "image/resize.h"

namespace haarrier {
namespace {

// Calls `add(source, share)` for each of `from` cells that cell `index` of `to` covers. Shares add up to
// `from`.
template <typename Add>
void for_each_covered(int64_t index, int64_t from, int64_t to, const Add& add) {
  const int64_t start = index * from;
  const int64_t end = start + from;
  for (int64_t source = start / to; source * to < end; ++source)
    add(static_cast<int>(source),
        static_cast<uint32_t>(std::min(end, (source + 1) * to) - std::max(start, source * to)));
}

}  // namespace

GrayImage stretch(GrayView image, Size size) {
  if (image.width < size.width || image.height < size.height) return resize(image, size);
  GrayImage result(size);
  const uint64_t area = static_cast<uint64_t>(image.width) * image.height;
  std::vector<uint32_t> columns;
  for (int y = 0; y < size.height; ++y) {
    columns.assign(image.width, 0);
    for_each_covered(y, image.height, size.height, [&](int source, uint32_t share) {
      const uint8_t* row = image.row(source);
      for (size_t x = 0; x < columns.size(); ++x) columns[x] += share * row[x];
    });
    for (int x = 0; x < size.width; ++x) {
      uint64_t sum = area / 2;
      for_each_covered(x, image.width, size.width,
                       [&](int source, uint64_t share) { sum += share * columns[source]; });
      result.row(y)[x] = static_cast<uint8_t>(sum / area);
    }
  }
  return result;
}

GrayImage crop_to(GrayView image, const Box& box, Size size) {
  const Box inside = intersect(box, to_box(image.bounds()));
  const auto left = static_cast<int>(inside.x);
  const auto top = static_cast<int>(inside.y);
  const Rect whole{left, top, static_cast<int>(std::ceil(inside.right())) - left,
                   static_cast<int>(std::ceil(inside.bottom())) - top};
  return stretch(image.crop(intersect(whole, image.bounds())), size);
}

}  // namespace haarrier
