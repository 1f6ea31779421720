#include "haarrier/draw.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>

#include "image/warp.h"

namespace haarrier {
namespace {

constexpr std::array<Color, 6> kObjectColors = {
    {{60, 230, 90}, {255, 170, 40}, {90, 190, 255}, {255, 120, 200}, {240, 235, 70}, {190, 150, 255}}};
constexpr std::array<Color, 3> kPartColors = {{{80, 235, 235}, {255, 110, 100}, {255, 255, 255}}};

// Five columns each, with the top pixel in the lowest of seven bits.
constexpr std::string_view kLetters = "0123456789#. ";
constexpr uint8_t kGlyphs[][5] = {
    {0x3e, 0x41, 0x41, 0x41, 0x3e}, {0x00, 0x42, 0x7f, 0x40, 0x00}, {0x62, 0x51, 0x49, 0x49, 0x46},
    {0x22, 0x41, 0x49, 0x49, 0x36}, {0x18, 0x14, 0x12, 0x7f, 0x10}, {0x27, 0x45, 0x45, 0x45, 0x39},
    {0x3e, 0x49, 0x49, 0x49, 0x32}, {0x01, 0x71, 0x09, 0x05, 0x03}, {0x36, 0x49, 0x49, 0x49, 0x36},
    {0x26, 0x49, 0x49, 0x49, 0x3e}, {0x14, 0x7f, 0x14, 0x7f, 0x14}, {0x00, 0x60, 0x60, 0x00, 0x00},
    {0x00, 0x00, 0x00, 0x00, 0x00}};

void fill(RgbImage& image, const Rect& rect, Color color) {
  const Rect area = intersect(rect, {0, 0, image.width, image.height});
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) std::memcpy(image.row(y) + 3 * x, &color, 3);
  }
}

// A tag above the box, or as near as the image allows.
void draw_label(RgbImage& image, const Rect& box, std::string_view text, Color color) {
  const int dot = std::max(1, (std::max(image.width, image.height) + 200) / 400);
  const Size size{(6 * static_cast<int>(text.size()) + 3) * dot, 11 * dot};
  int left = std::max(0, std::min(box.x, image.width - size.width));
  const int top = std::max(0, box.y - size.height);
  fill(image, {left, top, size.width, size.height}, color);
  for (const char letter : text) {
    const size_t glyph = std::min(kLetters.find(letter), kLetters.size() - 1);
    for (int x = 0; x < 5; ++x) {
      for (int y = 0; y < 7; ++y) {
        if (kGlyphs[glyph][x] >> y & 1)
          fill(image, {left + (x + 2) * dot, top + (y + 2) * dot, dot, dot}, {});
      }
    }
    left += 6 * dot;
  }
}

Color color_of(const DetectedObject& object) {
  return kObjectColors[(std::max(object.id, 1) - 1) % kObjectColors.size()];
}

}  // namespace

void draw_objects(RgbImage& image, std::span<const DetectedObject> objects) {
  for (const DetectedObject& object : objects) {
    draw_box(image, object.box, object.angle, color_of(object));
    for (const Part& part : object.children)
      draw_box(image, part.box, part.angle, kPartColors[part.model % kPartColors.size()]);
  }
  for (const DetectedObject& object : objects) {
    const std::string identity = object.id > 0 ? fmt::format("#{} ", object.id) : "";
    draw_label(image, object.box, fmt::format("{}{:.2f}", identity, object.score), color_of(object));
  }
}

void draw_box(RgbImage& image, const Rect& box, double angle, Color color) {
  const int thickness = std::max(2, std::min(std::max(image.width, image.height) / 300, box.width / 12));
  const Placement frame = turned(place_over(to_box(box), {box.width, box.height}), angle);
  const int reach = static_cast<int>(std::hypot(box.width, box.height) / 2) + 2;
  const Rect area = intersect(
      Rect{static_cast<int>(frame.x) - reach, static_cast<int>(frame.y) - reach, 2 * reach, 2 * reach},
      {0, 0, image.width, image.height});
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const double dx = x + 0.5 - frame.x;
      const double dy = y + 0.5 - frame.y;
      const double depth = std::min(box.width / 2.0 - std::abs(dx * frame.column_dx + dy * frame.column_dy),
                                    box.height / 2.0 - std::abs(dx * frame.row_dx + dy * frame.row_dy));
      // Depth changes by at most one a pixel, so the inside can be jumped.
      if (depth > thickness + 2) x += static_cast<int>(depth) - thickness - 2;
      if (!(depth > -1 && depth < thickness + 1)) continue;
      const Color ink = depth > 0 && depth < thickness ? color : Color{};
      std::memcpy(image.row(y) + 3 * x, &ink, 3);
    }
  }
}

}  // namespace haarrier
