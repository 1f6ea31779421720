#include "detect/pyramid.h"

#include <fmt/format.h>

#include <cmath>

#include "base/buffer.h"
#include "haarrier/error.h"

namespace haarrier {
namespace {

// Each product below is rounded in the precision that OpenCV uses, and ties go to even.
int nearest(float value) { return static_cast<int>(std::lrintf(value)); }

// `fits` is the size that a window must fit within the image.
void list_scales(Size window, Size fits, Size image, double first_scale, double scale_factor,
                 std::vector<Layer>& layers) {
  int level = 0;
  double factor = 1;
  // A coarse scale factor must not enlarge the image far beyond what was asked.
  for (; factor > first_scale && factor / scale_factor > 0.75 * first_scale && level > -kMostLevels;
       factor /= scale_factor)
    --level;
  for (; std::rint(fits.width * factor) <= image.width && std::rint(fits.height * factor) <= image.height;
       factor *= scale_factor) {
    if (layers.size() == kMostLevels) {
      throw Error("",
                  fmt::format("a scale factor of {} needs over {} pyramid levels", scale_factor, kMostLevels),
                  "use a larger one; below 1.01 there is nothing more to find");
    }
    if (level == 0) factor = 1;
    const auto scale = static_cast<float>(factor);
    layers.push_back({.level = level++,
                      .scale = scale,
                      .size = {nearest(image.width / scale), nearest(image.height / scale)},
                      .box = {nearest(window.width * scale), nearest(window.height * scale)}});
  }
}

// If no scale is within the limits, OpenCV scans the one nearest to the lower limit.
void apply_size_limits(Size least, Size most, std::vector<Layer>& layers) {
  const auto distance = [&](const Layer& layer) {
    const double across = 1.0 * least.width - layer.box.width;
    const double down = 1.0 * least.height - layer.box.height;
    return across * across + down * down;
  };
  const Layer fallback = *std::min_element(layers.begin(), layers.end(), [&](const Layer& a, const Layer& b) {
    return distance(a) < distance(b);
  });
  std::erase_if(layers, [&](const Layer& layer) {
    return layer.box.width < least.width || layer.box.height < least.height || layer.box.width > most.width ||
           layer.box.height > most.height;
  });
  if (layers.empty()) layers.push_back(fallback);
}

}  // namespace

Rect Layer::to_image(int x, int y) const {
  return {nearest((x - margin) * scale), nearest((y - margin) * scale), box.width, box.height};
}

void plan_pyramid(const Cascade& cascade, Size image, const DetectOptions& options,
                  std::vector<Layer>& layers) {
  const Size window = cascade.window;
  layers.clear();
  // Contrast is measured inside a one-pixel border, so a thinner Haar window never has any.
  if (cascade.kind == FeatureKind::haar && std::min(window.width, window.height) < 3) return;
  const Extras* extras = extras_in_use(cascade, options);
  const int margin = extras ? extras->margin : 0;
  const Size fits{std::max(window.width - 2 * margin, 1), std::max(window.height - 2 * margin, 1)};
  if (image.width <= 0 || image.height <= 0) return;
  list_scales(window, fits, image, extras ? extras->first_scale : 1, options.scale_factor, layers);
  if (layers.empty()) return;
  const bool unlimited = options.max_size.width == 0 || options.max_size.height == 0;
  apply_size_limits(options.min_size,
                    !unlimited ? options.max_size
                    : extras   ? layers.back().box
                               : image,
                    layers);

  if (extras) {
    // One step at every scale, so that large and small objects gather alike evidence.
    for (Layer& layer : layers) {
      layer.step = 2;
      layer.positions = {layer.size.width + 2 * margin - window.width + 1,
                         layer.size.height + 2 * margin - window.height + 1};
      layer.margin = margin;
      layer.skips = false;
    }
    return;
  }

  // OpenCV cuts layers into this many stripes, and its rounding of their height can lose the last row.
  const int stripes = std::max(1, divide_up(layers[0].size.width - window.width + 1, 32));
  for (Layer& layer : layers) {
    layer.step = cascade.kind == FeatureKind::hog ? 4 : layer.scale < 2 ? 2 : 1;
    layer.positions = {layer.size.width - window.width + 1, layer.size.height - window.height + 1};
    if (cascade.kind == FeatureKind::hog) continue;
    const int stripe_rows = std::max(1, divide_up(layer.positions.height / layer.step, stripes));
    layer.positions.height = std::min(layer.positions.height, stripes * layer.step * stripe_rows);
  }
}

}  // namespace haarrier
