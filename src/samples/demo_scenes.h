#pragma once
#include "base/random.h"
#include "haarrier/scene.h"

namespace haarrier {

/// A cluttered picture with `owls` drawn owls in it, each different, among shapes that resemble their parts.
Scene draw_owl_scene(Random random, int owls);

}  // namespace haarrier
