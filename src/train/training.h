#pragma once
#include "samples/lazy_scene.h"
#include "train/pulse.h"

namespace haarrier {

/// What a training learns from.
struct Material {
  std::vector<LazyScene> scenes;
  /// A flat object and its opacity. If there is one, the scenes are only backgrounds.
  GrayView picture;
  GrayView alpha;
  double held_bytes = 0;  ///< Of the lists that the scenes came from.
  std::string name;       ///< For messages.
};

/// What every kind of `train` comes to.
Trained train_on(Material material, const TrainOptions& options, Pulse& pulse);

}  // namespace haarrier
