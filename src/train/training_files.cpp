#include <fmt/core.h>

#include "base/check_all.h"
#include "haarrier/train.h"
#include "io/file.h"
#include "io/image/alpha.h"
#include "io/image/folder.h"
#include "io/input_guard.h"

namespace haarrier {
namespace {

template <typename T>
void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

// The annotated images, then the backgrounds. Every list's problems are reported together.
Dataset read_all(const TrainingFiles& files, bool is_picture, std::optional<Size> window) {
  Dataset all;
  parallel_check_all(files.backgrounds.size() + 1, 1, [&](size_t i) {
    if (i == 0 && is_picture) return;
    Dataset part = i == 0 ? read_dataset(files.data, {.label = files.label, .window = window})
                          : read_backgrounds(files.backgrounds[i - 1]);
    append(all.images, part.images);
    append(all.notes, part.notes);
    append(all.files, part.files);
  });
  return all;
}

// A folder of backgrounds often holds the annotated images too. Their objects must not become negatives.
void drop_annotated_backgrounds(const std::filesystem::path& data, Dataset& dataset) {
  const auto is_empty = [](const AnnotatedImage& image) {
    return image.boxes.empty() && image.ignored.empty();
  };
  InputGuard annotated;
  annotated.add(data);
  for (const AnnotatedImage& image : dataset.images) {
    if (!is_empty(image)) annotated.add(image.path);
  }
  const size_t dropped = std::erase_if(dataset.images, [&](const AnnotatedImage& image) {
    return is_empty(image) && annotated.contains(image.path);
  });
  if (dropped == 0) return;
  dataset.notes.push_back(fmt::format(
      "{} of the backgrounds show the object, as they are training images too: they are not used as "
      "backgrounds",
      dropped));
}

void check_outputs(const TrainingFiles& files, const Dataset& dataset) {
  InputGuard inputs;
  inputs.add(files.data);
  for (const auto& path : files.backgrounds) inputs.add(path);
  for (const auto& path : dataset.files) inputs.add(path);
  for (const AnnotatedImage& image : dataset.images) inputs.add(image.path);
  for (const auto& output : files.outputs) inputs.check(output);
}

}  // namespace

Trained train(const Dataset& dataset, const TrainOptions& options) {
  options.validate();
  return train(load_scenes(dataset, SceneSize::for_training, options.threads), options);
}

Trained train(const TrainingFiles& files, const TrainOptions& options) {
  options.validate();
  const bool is_picture =
      !is_folder(files.data) && (has_image_extension(files.data.native()) || is_image_file(files.data));
  const GrayAndAlpha picture = is_picture ? read_gray_and_alpha(files.data) : GrayAndAlpha();
  Dataset dataset = read_all(files, is_picture, options.window);
  drop_annotated_backgrounds(files.data, dataset);
  for (const std::string& note : dataset.notes) {
    if (options.on_note) options.on_note(note);
  }
  check_outputs(files, dataset);

  const std::vector<Scene> scenes = load_scenes(dataset, SceneSize::for_training, options.threads);
  return naming_file(files.data.string(), [&] {
    if (!is_picture) return train(scenes, options);
    return train_on_picture(picture.gray, picture.alpha ? GrayView(*picture.alpha) : GrayView(), scenes,
                            options);
  });
}

}  // namespace haarrier
