#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/workers.h"
#include "haarrier/scene.h"

namespace haarrier {

/// A Scene whose pixels need not be in memory.
struct LazyScene {
  Size size;
  std::vector<Box> boxes;
  bool is_background = false;
  std::vector<Box> ignored;

  std::shared_ptr<const GrayImage> kept;
  std::function<GrayImage()> make;       ///< Reads or draws the pixels anew. Without it they are always kept.
  const AnnotatedImage* file = nullptr;  ///< That `make` reads.
  std::optional<uint32_t> checksum;      ///< Of the pixels, once they have been seen.

  double pixels() const { return 1.0 * size.width * size.height; }
  Box bounds() const { return to_box({0, 0, size.width, size.height}); }
  /// Throws Error if its file has changed since the pixels were first seen.
  std::shared_ptr<const GrayImage> image() const;
  Scene load() const;
};

LazyScene own_scene(Scene scene);
/// The arguments of these two must outlive the results.
std::vector<LazyScene> borrow_scenes(std::span<const Scene> scenes);
LazyScene scene_on_disk(const AnnotatedImage& image, SceneSize wanted);

std::vector<LazyScene*> pointers_to(std::span<LazyScene> scenes);

/// Sees that every scene has its checksum, and keeps the pixels of those that are dearest to make again, up
/// to `bytes` beyond the scenes that are always kept. Throws one Error that names every damaged image.
void check_and_keep(std::span<LazyScene* const> scenes, double bytes, const Workers& workers);

/// Whether so much of `window` lies on one of the ignored boxes that it is no example of anything.
bool is_ignored(const Box& window, std::span<const Box> ignored);

}  // namespace haarrier
