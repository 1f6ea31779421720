#include "eval/centre_matching.h"

#include <cmath>

namespace haarrier {
namespace {

double size_of(const Box& box) { return std::sqrt((box.width * box.width + box.height * box.height) / 2); }

bool matches(const Box& object, const Box& found, const CentreTolerance& tolerance) {
  const double apart = std::hypot(found.x + found.right() - object.x - object.right(),
                                  found.y + found.bottom() - object.y - object.bottom()) /
                       2;
  const double size = size_of(object);
  return apart < tolerance.position * size && size_of(found) > size / tolerance.size &&
         size_of(found) < size * tolerance.size;
}

}  // namespace

CentreMatches match_centres(std::span<const Box> objects, std::span<const Detection> detections,
                            const CentreTolerance& tolerance) {
  CentreMatches result;
  result.hits.assign(objects.size(), -1);
  for (const Detection& detection : detections) {
    bool is_false = true;
    for (size_t i = 0; i < objects.size(); ++i) {
      if (!matches(objects[i], to_box(detection.box), tolerance)) continue;
      result.hits[i] = std::max(result.hits[i], detection.neighbors);
      is_false = false;
    }
    if (is_false) result.false_alarms.push_back(detection.neighbors);
  }
  result.missed = static_cast<int>(std::erase(result.hits, -1));
  return result;
}

}  // namespace haarrier
