#include <fmt/format.h>

#include <future>

#include "base/check_all.h"
#include "haarrier/train.h"
#include "io/file.h"
#include "io/image/alpha.h"
#include "io/image/folder.h"
#include "io/input_guard.h"
#include "io/machine_memory.h"
#include "train/background_choice.h"
#include "train/training.h"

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

struct Inputs {
  GrayAndAlpha picture;
  Dataset dataset;
};

Inputs read_inputs(const TrainingFiles& files, std::optional<Size> window) {
  const bool is_picture =
      !is_folder(files.data) && (has_image_extension(files.data.native()) || is_image_file(files.data));
  Inputs inputs{is_picture ? read_gray_and_alpha(files.data) : GrayAndAlpha(),
                read_all(files, is_picture, window)};
  drop_annotated_backgrounds(files.data, inputs.dataset);
  check_outputs(files, inputs.dataset);
  return inputs;
}

// The readers cannot be broken off, and a long list on a slow disk takes minutes. So they have a thread of
// their own, which borrows nothing and is left to finish alone if the caller gives up.
Inputs wait_for_inputs(const TrainingFiles& files, std::optional<Size> window, Pulse& pulse) {
  pulse.show("reading the lists", 0);
  std::packaged_task<Inputs()> task([files, window] { return read_inputs(files, window); });
  std::future<Inputs> inputs = task.get_future();
  std::thread reader(std::move(task));
  try {
    while (inputs.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) pulse.beat();
  } catch (...) {
    reader.detach();
    throw;
  }
  reader.join();
  return inputs.get();
}

Dataset worth_decoding(const Dataset& dataset, const TrainOptions& options, Pulse& pulse) {
  for (const AnnotatedImage& image : dataset.images) {
    if (image.size.width <= 0 || image.size.height <= 0)
      throw Error(image.path, "has no size in the data set", "make the data set with read_dataset");
  }
  Dataset chosen = limit_backgrounds(dataset.images, options.effort, Random(options.seed).fork(8));
  for (const std::string& note : chosen.notes) pulse.note(note);
  return chosen;
}

// `dataset` must outlive the result.
Material material_of(const Dataset& dataset) {
  constexpr double kBytesPerEntry = 1000;
  Material material;
  for (const AnnotatedImage& image : dataset.images) {
    material.scenes.push_back(scene_on_disk(image, SceneSize::for_training));
    material.held_bytes += kBytesPerEntry + (image.pixels ? material.scenes.back().pixels() : 0);
  }
  return material;
}

}  // namespace

Trained train(const Dataset& dataset, const TrainOptions& options) {
  return with_pulse(options, [&](Pulse& pulse) {
    const Dataset chosen = worth_decoding(dataset, options, pulse);
    return train_on(material_of(chosen), options, pulse);
  });
}

Trained train(const TrainingFiles& files, const TrainOptions& options) {
  return with_pulse(options, [&](Pulse& pulse) {
    Inputs inputs = wait_for_inputs(files, options.window, pulse);
    for (const std::string& note : inputs.dataset.notes) pulse.note(note);
    inputs.dataset = worth_decoding(inputs.dataset, options, pulse);
    return_free_memory();
    Material material = material_of(inputs.dataset);
    material.name = files.data;
    material.picture = inputs.picture.gray;
    if (inputs.picture.alpha) material.alpha = *inputs.picture.alpha;
    Trained trained = train_on(std::move(material), options, pulse);
    trained.data = std::move(inputs.dataset);
    return trained;
  });
}

}  // namespace haarrier
