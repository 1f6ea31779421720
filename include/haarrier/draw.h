#pragma once
#include <span>

#include "haarrier/objects.h"

namespace haarrier {

struct Color {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
};

/// Outlines `box`, turned clockwise by `angle` degrees, with a dark rim so that it shows on any background,
/// and a line to suit the image's size.
void draw_box(RgbImage& image, const Rect& box, double angle = 0, Color color = {60, 230, 90});

/// Outlines objects and their children, and labels each object with its identity, if it has one, and its
/// score. Each identity keeps a colour, and so does each model of parts.
void draw_objects(RgbImage& image, std::span<const DetectedObject> objects);

}  // namespace haarrier
