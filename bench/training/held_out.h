#pragma once
#include <span>

#include "haarrier/cascade.h"
#include "haarrier/scene.h"

namespace haarrier::bench {

struct Accuracy {
  double hit_rate = 0;
  double false_alarm_rate = 0;
  /// The chance that an object outranks a background window: by the stages passed, then by the last sum.
  double roc_area = 0;
};

/// Judges the scenes' objects, their mirror images, and a fixed random choice of the backgrounds' windows.
Accuracy judge_held_out(const Cascade& cascade, std::span<const Scene> objects,
                        std::span<const Scene> backgrounds);

}  // namespace haarrier::bench
