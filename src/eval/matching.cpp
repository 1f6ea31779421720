#include "eval/matching.h"

#include <numeric>

namespace haarrier {

std::vector<int> pair_up(std::span<const Box> objects, std::vector<Detection>& detections, double min_iou,
                         std::span<const Box> ignored) {
  std::stable_sort(detections.begin(), detections.end(),
                   [](const Detection& a, const Detection& b) { return a.score > b.score; });
  std::vector<int> free(objects.size());
  std::iota(free.begin(), free.end(), 0);
  std::vector<int> partners;
  for (const Detection& detection : detections) {
    const Box box = to_box(detection.box);
    const auto overlap = [&](int object) { return iou(objects[object], box); };
    const auto covers = [&](const Box& place) {
      return intersect(place, box).area() >= min_iou * box.area();
    };
    const auto nearest = std::ranges::max_element(free, {}, overlap);
    if (nearest != free.end() && overlap(*nearest) >= min_iou) {
      partners.push_back(*nearest);
      free.erase(nearest);
    } else {
      partners.push_back(std::ranges::any_of(ignored, covers) ? kIgnoredPlace : kNothing);
    }
  }
  return partners;
}

std::vector<Outcome> match(std::span<const Box> objects, std::vector<Detection> detections, double min_iou,
                           std::span<const Box> ignored) {
  const std::vector<int> partners = pair_up(objects, detections, min_iou, ignored);
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] != kIgnoredPlace) outcomes.push_back({detections[i].score, partners[i] != kNothing});
  }
  return outcomes;
}

OperatingPoint operating_point(double min_score, int found, int false_alarms, int objects) {
  return {min_score,
          found,
          false_alarms,
          1.0 * found / std::max(found + false_alarms, 1),
          1.0 * found / objects,
          2.0 * found / (found + false_alarms + objects)};
}

Evaluation summarise(std::vector<Outcome> outcomes, int images, int objects) {
  std::sort(outcomes.begin(), outcomes.end(),
            [](const Outcome& a, const Outcome& b) { return a.score > b.score; });
  Evaluation result{.images = images, .objects = objects};
  int found = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    found += outcomes[i].is_right;
    if (i + 1 < outcomes.size() && outcomes[i + 1].score == outcomes[i].score) continue;
    const OperatingPoint point =
        operating_point(outcomes[i].score, found, static_cast<int>(i + 1) - found, objects);
    if (point.f1 > result.best.f1) result.best = point;
    result.curve.push_back(point);
  }
  double precision = 0;
  for (size_t i = result.curve.size(); i-- > 0;) {
    precision = std::max(precision, result.curve[i].precision);
    result.ap += precision * (result.curve[i].found - (i > 0 ? result.curve[i - 1].found : 0)) / objects;
  }
  return result;
}

}  // namespace haarrier
