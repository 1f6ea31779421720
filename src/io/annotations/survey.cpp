#include "io/annotations/survey.h"

#include <algorithm>
#include <map>
#include <system_error>
#include <unordered_set>

#include "base/parallel.h"
#include "haarrier/error.h"
#include "io/image/folder.h"
#include "io/text.h"

namespace haarrier {
namespace {

constexpr int kDeepestFolder = 32;

bool may_annotate(const std::string& extension) {
  return is_one_of(extension, {".xml", ".json", ".jsonl", ".csv", ".tsv", ".txt", ".dat", ".lst", ".info",
                               ".idx", ".vec"});
}

// COCO's download repeats its images in these.
bool is_other_task(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.starts_with("captions_") || name.starts_with("image_info_") ||
         name.starts_with("person_keypoints_") || name.starts_with("panoptic_") || name.starts_with("stuff_");
}

using Stems = std::unordered_set<std::string_view>;

/// Once several files of a folder that are named after images agree, the rest of them need not be opened.
std::vector<Kind> recognise(const std::vector<std::string>& files, const Stems& image_stems) {
  constexpr int kWitnesses = 8;
  std::vector<Kind> kinds(files.size());
  std::vector<size_t> unsure;
  std::map<std::pair<std::string_view, std::string>, std::pair<Kind, int>> runs;
  for (size_t i = 0; i < files.size(); ++i) {
    if (!image_stems.contains(stem_of(files[i]))) {
      unsure.push_back(i);
      continue;
    }
    auto& [kind, length] = runs[{folder_of(files[i]), extension_of(files[i])}];
    kinds[i] = length >= kWitnesses && is_per_image(kind) ? kind : kind_of_file(files[i]);
    length = kinds[i] == kind ? length + 1 : 1;
    kind = kinds[i];
  }
  parallel_for(unsure.size(), 0, [&](size_t i) { kinds[unsure[i]] = kind_of_file(files[unsure[i]]); });
  return kinds;
}

/// A damaged or empty file among an image's annotations must be read, and not passed over as a stray.
void adopt_unknown_files(const std::vector<std::string>& files, const Stems& image_stems,
                         std::vector<Kind>& kinds) {
  std::map<std::string, Kind> kind_by_extension;
  std::unordered_set<std::string_view> voc_folders;
  for (size_t i = 0; i < files.size(); ++i) {
    if (is_per_image(kinds[i])) kind_by_extension.try_emplace(extension_of(files[i]), kinds[i]);
    if (kinds[i] == Kind::voc) voc_folders.insert(folder_of(files[i]));
  }

  for (size_t i = 0; i < files.size(); ++i) {
    const auto kind =
        kinds[i] == Kind::unknown ? kind_by_extension.find(extension_of(files[i])) : kind_by_extension.end();
    if (kind == kind_by_extension.end()) continue;

    const std::string_view stem = stem_of(files[i]);
    const bool is_about_the_set = part_of_path(stem) != SetPart::none ||
                                  mentions(lower_case(stem), "readme") ||
                                  is_one_of(stem, {"classes", "labels", "predefined_classes", "notes"});
    if (image_stems.contains(stem) ||
        (kind->second == Kind::voc && voc_folders.contains(folder_of(files[i]))) ||
        (image_stems.empty() && !is_about_the_set)) {
      kinds[i] = kind->second;
    }
  }
}

}  // namespace

Stems Survey::image_stems() const {
  Stems stems;
  for (const Source& folder : images) {
    for (const std::string& image : folder.files) stems.insert(stem_of(image));
  }
  return stems;
}

Survey survey_folder(const std::string& root, FolderIndex& index) {
  Survey survey{root};
  std::vector<std::string> files;
  for (const std::string& folder : index.walk(root, kDeepestFolder)) {
    const Listing& listing = index[folder];
    if (listing.failure != 0 && file_name_of(folder) != "lost+found") {
      throw Error(folder, "cannot list the folder: " + std::generic_category().message(listing.failure),
                  "check the path and its permissions");
    }
    Source images{Kind::crops, folder};
    for (const Listing::File& file : listing.files) {
      const std::string extension = extension_of(file.lower);
      std::string path = joined(folder, file.name);
      if (may_annotate(extension)) {
        files.push_back(std::move(path));
      } else if (has_image_extension(extension) || is_image_file(path)) {
        images.files.push_back(std::move(path));
      }
    }
    images.part = part_of_path(survey.within(folder));
    if (!images.files.empty()) survey.images.push_back(std::move(images));
  }

  const Stems image_stems = survey.image_stems();
  std::vector<Kind> kinds = recognise(files, image_stems);
  adopt_unknown_files(files, image_stems, kinds);
  const bool has_instances = std::ranges::any_of(
      files, [](const std::string& file) { return file_name_of(file).starts_with("instances_"); });
  std::map<std::pair<std::string, Kind>, size_t> groups;
  for (size_t i = 0; i < files.size(); ++i) {
    if (kinds[i] == Kind::cascade || (has_instances && is_other_task(files[i]))) continue;
    const std::string folder(folder_of(files[i]));
    if (kinds[i] == Kind::unknown) {
      survey.unknown.push_back(std::move(files[i]));
    } else if (is_per_image(kinds[i]) || kinds[i] == Kind::create_ml) {
      const auto [group, is_new] = groups.try_emplace({folder, kinds[i]}, survey.annotations.size());
      if (is_new) survey.annotations.push_back({kinds[i], folder, {}, part_of_path(survey.within(folder))});
      survey.annotations[group->second].files.push_back(std::move(files[i]));
    } else {
      survey.annotations.push_back({kinds[i], folder, {files[i]}, part_of_path(survey.within(files[i]))});
    }
  }
  return survey;
}

}  // namespace haarrier
