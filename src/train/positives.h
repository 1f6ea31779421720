#pragma once
#include <span>

#include "detect/prepared.h"
#include "samples/augment.h"
#include "samples/lazy_scene.h"
#include "samples/patches.h"

namespace haarrier {

/// One annotated object, with its box in the window's shape.
struct Object {
  const LazyScene* scene;
  Box box;
};

std::vector<Object> list_objects(std::span<const LazyScene* const> scenes, Size window, int margin = 0);

/// Makes `count` new random copies, of every object alike, and returns those that pass the cascade.
Patches draw_positives(std::span<const Object> objects, const Augmentation& augmentation, size_t count,
                       const PreparedCascade& prepared, Random random, const Workers& workers);

}  // namespace haarrier
