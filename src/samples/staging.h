#pragma once
#include <span>

#include "base/random.h"
#include "haarrier/scene.h"

// Scenes put together from what the user gave, where that is not scenes.
namespace haarrier {

/// Generated backgrounds with so many pixels in all, each large enough for the window.
std::vector<Scene> stage_backgrounds(double pixels, Size window, Random random, int threads);

/// Scenes with a flat picture pasted into them, in perspective and turned by up to 15 degrees. `alpha` may be
/// empty. The picture's transparent margin is no part of its box. Generated backgrounds join those given.
std::vector<Scene> stage_picture(GrayView picture, GrayView alpha, std::span<const Scene> backgrounds,
                                 size_t count, Random random, int threads);

/// Whether the scene is one object cut out of its surroundings.
bool is_crop(const Scene& scene);

/// The crop in generated surroundings, so that a detector has room to look around it.
Scene stage_crop(const Scene& crop, Random random);

}  // namespace haarrier
