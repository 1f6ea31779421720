#include "report/data_views.h"

#include <fmt/format.h>

#include <map>

#include "io/text.h"

namespace haarrier {

Dataset as_dataset(std::span<const Scene> scenes) {
  Dataset dataset;
  for (const Scene& scene : scenes) {
    dataset.images.push_back({.path = fmt::format("image {}", dataset.images.size()),
                              .size = scene.image.size(),
                              .boxes = scene.boxes,
                              .is_background = scene.is_background,
                              .ignored = scene.ignored,
                              .pixels = {std::shared_ptr<void>(), &scene.image}});
  }
  return dataset;
}

Annotations as_annotations(const Dataset& dataset) {
  Annotations annotations{.files = dataset.files, .notes = dataset.notes};
  for (const AnnotatedImage& image : dataset.images) {
    annotations.images.push_back(
        {.path = image.path, .size = image.size, .origin = image.origin, .pixels = image.pixels});
    std::vector<LabelledBox>& objects = annotations.images.back().objects;
    for (const Box& box : image.boxes) objects.push_back({box, dataset.label});
    for (const Box& box : image.ignored) objects.push_back({box, dataset.label, /*ignore=*/true});
  }
  return annotations;
}

Annotations with_samples_named(Annotations annotations) {
  std::map<std::filesystem::path, int> earlier;
  for (LabelledImage& image : annotations.images) {
    if (!image.pixels || lower_case(image.path.extension().native()) != ".vec") continue;
    image.origin = image.path;
    image.path = fmt::format("sample {}", earlier[image.path]++);
  }
  return annotations;
}

AnnotatedImage source_of(const LabelledImage& image) {
  return {.path = image.path, .size = image.size, .origin = image.origin, .pixels = image.pixels};
}

}  // namespace haarrier
