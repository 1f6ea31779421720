#pragma once
#include <span>

#include "base/random.h"
#include "samples/lazy_scene.h"

// Scenes put together from what the user gave, where that is not scenes.
namespace haarrier {

/// Generated backgrounds with so many pixels in all, each large enough for the window.
std::vector<LazyScene> stage_backgrounds(double pixels, Size window, Random random);

/// Scenes with a flat picture pasted into them, in perspective and turned by up to 15 degrees. `alpha` may be
/// empty. The picture's transparent margin is no part of its box. Generated backgrounds join those given.
std::vector<LazyScene> stage_picture(GrayView picture, GrayView alpha, std::span<const LazyScene> backgrounds,
                                     size_t count, Random random, const Workers& workers);

/// Whether the scene is one object cut out of its surroundings.
bool is_crop(const LazyScene& scene);

/// The crop in generated surroundings, so that a detector has room to look around it. `crop` must outlive the
/// result.
LazyScene stage_crop(const LazyScene& crop, Random random);

}  // namespace haarrier
