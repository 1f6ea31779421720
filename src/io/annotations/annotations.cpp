#include "haarrier/annotations.h"

#include <fmt/core.h>

#include "io/cascade/formats.h"
#include "io/file.h"
#include "io/lists/checked_dataset.h"
#include "io/text.h"
#include "io/vec.h"

namespace haarrier {

namespace fs = std::filesystem;

Annotations examine_annotations(const fs::path& path, const DatasetOptions& options) {
  Annotations annotations{.format = "OpenCV info", .files = {path}};
  if (path.extension() == ".vec") {
    annotations.format = ".vec";
    const VecFile vec = read_vec(path);
    const Size size = vec.window(options.window);
    for (size_t i = 0; i < vec.count(); ++i) {
      auto pixels = std::make_shared<GrayImage>(size);
      std::copy_n(&vec.pixels[i * vec.area], vec.area, pixels->pixels.begin());
      annotations.images.push_back({path, size, {{to_box({0, 0, size.width, size.height})}}, "", pixels});
    }
    return annotations;
  }
  Dataset dataset = read_info_dataset(path);
  annotations.notes = dataset.notes;
  for (const AnnotatedImage& image : dataset.images) {
    annotations.images.push_back({image.path, image.size, {}, image.origin});
    for (const Box& box : image.boxes) annotations.images.back().objects.push_back({box});
  }
  return annotations;
}

Annotations read_annotations(const fs::path& path, const DatasetOptions& options) {
  Annotations annotations = examine_annotations(path, options);
  if (!annotations.problems.empty()) throw Error(std::move(annotations.problems));
  return annotations;
}

Dataset read_dataset(const fs::path& path, const DatasetOptions& options) {
  return naming_file(path.native(),
                     [&] { return choose_label(read_annotations(path, options), options.label); });
}

bool is_dataset(const fs::path& path) {
  if (is_folder(path)) return !is_checkpoint(path) && !is_stage_directory(path);
  const fs::path ending = path.extension();
  return is_file(path) && ending != ".xml" && ending != ".gz" && ending != ".yml" && ending != ".json";
}

std::vector<std::string> write_annotations(const Annotations& annotations, const fs::path& path,
                                           AnnotationFormat format) {
  if (format != AnnotationFormat::info) throw Error(path, "only info files can be written", "choose info");
  std::string text;
  for (const AnnotatedImage& image : choose_label(annotations).images) {
    text += fmt::format("{} {}", fs::proximate(image.path, fs::absolute(path).parent_path()).native(),
                        image.boxes.size());
    for (const Box& box : image.boxes) {
      const Rect rect = to_rect(box);
      text += fmt::format(" {} {} {} {}", rect.x, rect.y, rect.width, rect.height);
    }
    text += '\n';
  }
  write_file(path, text);
  return {};
}

}  // namespace haarrier
