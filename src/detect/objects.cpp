#include "haarrier/objects.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "haarrier/error.h"
#include "image/warp.h"

namespace haarrier {
namespace {

// Beyond this a part has too few pixels to be told from anything else.
constexpr double kMostEnlargement = 2;

void check_shares(const PartModel& model) {
  if (model.min_share >= 0 && model.min_share <= model.max_share && model.max_share > 0 &&
      model.max_share <= 1)
    return;
  throw Error(
      model.name,
      fmt::format("a part's size is to be from {} to {} of its parent's", model.min_share, model.max_share),
      "give two rising shares between 0 and 1");
}

std::vector<Detection> search_inside(GrayView image, const Detection& parent, const PartModel& model,
                                     DetectOptions options) {
  const Rect frame = parent.angle == 0 ? intersect(parent.box, image.bounds()) : parent.box;
  if (frame.empty() || image.empty()) return {};
  const Size window = model.detector.cascade().window;
  const double fit = std::min(1.0 * frame.width / window.width, 1.0 * frame.height / window.height);
  const double zoom = options.grouping == Grouping::opencv
                          ? 1
                          : std::clamp(1 / (model.min_share * fit), 1.0, kMostEnlargement);
  const auto size_at = [&](double share) {
    return Size{static_cast<int>(std::lrint(window.width * fit * zoom * share)),
                static_cast<int>(std::lrint(window.height * fit * zoom * share))};
  };
  options.min_size = size_at(model.min_share);
  options.max_size = size_at(model.max_share);
  if (options.max_size.width < window.width) return {};
  if (zoom == 1 && parent.angle == 0) {
    options.region = frame;
    return model.detector.detect(image, options);
  }

  GrayImage patch(
      {static_cast<int>(std::lrint(frame.width * zoom)), static_cast<int>(std::lrint(frame.height * zoom))});
  const Placement place = turned(place_over(to_box(frame), patch.size()), parent.angle);
  warp(image, place, patch.size(), patch.pixels.data());
  std::vector<Detection> found = model.detector.detect(patch, options);
  for (Detection& part : found) {
    const double across = part.box.x + (part.box.width - patch.width) / 2.0;
    const double down = part.box.y + (part.box.height - patch.height) / 2.0;
    const double width = part.box.width / zoom;
    const double height = part.box.height / zoom;
    part.box =
        to_rect({place.x + across * place.column_dx + down * place.row_dx - width / 2,
                 place.y + across * place.column_dy + down * place.row_dy - height / 2, width, height});
    if (parent.angle == 0) part.box = intersect(part.box, frame);
    part.angle = parent.angle;
  }
  return found;
}

}  // namespace

std::vector<Part> find_parts(GrayView image, const Detection& parent, std::span<const PartModel> models,
                             const DetectOptions& options) {
  const DetectOptions inner{.scale_factor = options.scale_factor,
                            .grouping = options.grouping,
                            .min_neighbors = options.min_neighbors,
                            .min_score = options.min_score,
                            .threads = options.threads};
  std::vector<Part> parts;
  for (size_t i = 0; i < models.size(); ++i) {
    check_shares(models[i]);
    for (const Detection& part : search_inside(image, parent, models[i], inner))
      parts.push_back({part, static_cast<int>(i)});
  }
  return parts;
}

std::vector<DetectedObject> ObjectSearch::find(GrayView image) const {
  std::vector<DetectedObject> objects;
  for (const Detection& detection : detector.detect(image, options)) objects.push_back({detection});
  find_children(image, objects);
  return objects;
}

void ObjectSearch::find_children(GrayView image, std::span<DetectedObject> objects) const {
  if (inside.empty()) return;
  const DetectOptions inner{
      .scale_factor = options.scale_factor, .grouping = options.grouping, .threads = options.threads};
  parallel_for(objects.size(), options.threads,
               [&](size_t i) { objects[i].children = find_parts(image, objects[i], inside, inner); });
}

}  // namespace haarrier
