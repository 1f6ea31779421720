#include "train/positives.h"

#include "train/patch_tile.h"

namespace haarrier {

std::vector<Object> list_objects(std::span<const LazyScene* const> scenes, Size window, int margin) {
  std::vector<Object> objects;
  for (const LazyScene* scene : scenes) {
    for (const Box& box : scene->boxes)
      objects.push_back({scene, fit_to_window(box, window, margin, scene->size)});
  }
  return objects;
}

Patches draw_positives(std::span<const Object> objects, const Augmentation& augmentation, size_t count,
                       const PreparedCascade& prepared, Random random, const Workers& workers) {
  constexpr size_t kCopiesPerStream = 256;
  const Cascade& cascade = prepared.cascade;
  // A job is a run of copies from one scene, whose pixels may have to be read for it.
  struct Job {
    const LazyScene* scene;
    std::vector<Copy> copies;
  };
  std::vector<Job> jobs;
  const double phase = random.uniform();
  Random stream = random;
  for (size_t i = 0; i < count; ++i) {
    if (i % kCopiesPerStream == 0) stream = random.fork(i / kCopiesPerStream);
    const Object& object =
        objects[static_cast<size_t>((i + phase) * objects.size() / count) % objects.size()];
    if (i == 0 || jobs.back().scene != object.scene || jobs.back().copies.size() == kCopiesPerStream)
      jobs.push_back({object.scene});
    jobs.back().copies.push_back(choose_copy(object.box, augmentation, cascade.window, stream));
  }

  std::vector<Patches> parts(jobs.size(), Patches(cascade.window));
  workers.for_each(jobs.size(), [&](size_t job) {
    const auto image = jobs[job].scene->image();
    GrayImage patch(cascade.window);
    for (const Copy& copy : jobs[job].copies) {
      draw_copy(*image, copy, patch);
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
