#include "train/positives.h"

#include "base/parallel.h"
#include "train/patch_tile.h"

namespace haarrier {

std::vector<Object> list_objects(std::span<const Scene* const> scenes, Size window, int margin) {
  std::vector<Object> objects;
  for (const Scene* scene : scenes) {
    for (const Box& box : scene->boxes)
      objects.push_back({scene->image, fit_to_window(box, window, margin, scene->image.size())});
  }
  return objects;
}

Patches draw_positives(std::span<const Object> objects, const Augmentation& augmentation, size_t count,
                       const PreparedCascade& prepared, Random random, int threads) {
  constexpr size_t kCopiesPerJob = 256;
  const Cascade& cascade = prepared.cascade;
  const double phase = random.uniform();
  std::vector<Patches> parts(divide_up(count, kCopiesPerJob), Patches(cascade.window));
  parallel_for(parts.size(), threads, [&](size_t job) {
    Random own = random.fork(job);
    GrayImage patch(cascade.window);
    for (size_t i = job * kCopiesPerJob; i < std::min(count, (job + 1) * kCopiesPerJob); ++i) {
      const Object& object =
          objects[static_cast<size_t>((i + phase) * objects.size() / count) % objects.size()];
      draw_copy(object.image, object.box, augmentation, own, patch);
      const Verdict verdict =
          prepared.judge.judge(integrate_patch(prepared.layout, cascade.kind, prepared.has_tilted, patch));
      if (verdict.outcome == Verdict::accepted) parts[job].add(patch, verdict.sum);
    }
  });
  Patches positives(cascade.window);
  for (const Patches& part : parts) positives.append(part);
  return positives;
}

}  // namespace haarrier
