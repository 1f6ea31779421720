#include "cli/annotate/image_namer.h"

#include "cli/annotate/records.h"
#include "io/annotations/nearby_images.h"

namespace haarrier::cli {

namespace fs = std::filesystem;

std::string name_from_file(const fs::path& image, const fs::path& file) {
  return image.lexically_relative(fs::weakly_canonical(fs::absolute(file).parent_path()));
}

ImageNamer::ImageNamer(const ListFile& list) : file_(list.path) {
  const auto found =
      std::ranges::find_if(list.entries, [](const ListEntry& one) { return !one.path.empty(); });
  if (found != list.entries.end()) example_ = {.name = found->name, .path = found->path};
}

std::string ImageNamer::name(const fs::path& image) const {
  std::string plain = name_from_file(image, file_);
  if (example_.path.empty() || example_.name == name_from_file(example_.path, file_)) return plain;
  const bool shows_base = example_.path.ends_with('/' + example_.name);
  const fs::path base =
      shows_base ? example_.path.substr(0, example_.path.size() - example_.name.size() - 1) : "";
  if (std::string alike = image.lexically_relative(base); shows_base && is_found(image, alike)) return alike;
  if (is_found(image, plain)) return plain;
  throw CannotEdit(file_, "it names its images without their folders, and " + plain + " is in another");
}

bool ImageNamer::is_found(const fs::path& image, const std::string& name) const {
  ListFile trial{file_, {{.name = example_.name}, {.name = name}}};
  FolderIndex index;
  find_nearby_images(trial, index, {});
  std::error_code missing;
  return fs::equivalent(trial.entries[0].path, example_.path, missing) &&
         fs::equivalent(trial.entries[1].path, image, missing);
}

}  // namespace haarrier::cli
