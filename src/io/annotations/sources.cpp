#include "io/annotations/sources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "haarrier/error.h"
#include "io/annotations/dividing.h"
#include "io/annotations/nearby_images.h"
#include "io/annotations/survey.h"
#include "io/annotations/writers.h"
#include "io/file.h"
#include "io/lists/list_text.h"
#include "io/text.h"

namespace haarrier {
namespace {

std::string spell(const std::string& folder) { return folder.empty() ? "." : folder; }

std::string spell(const Source& source) {
  const bool is_file = source.files.size() == 1;
  return fmt::format("{} ({})", is_file ? source.files[0] : spell(source.folder), format_name(source.kind));
}

/// Marks the negatives of p/ and n/ folders, and if there are any, keeps only them and the positives.
bool sort_positives_and_negatives(Survey& survey) {
  const auto is_in = [&](const Source& images, std::initializer_list<std::string_view> names) {
    for (std::string_view path = survey.within(images.folder); !path.empty(); path = folder_of(path)) {
      if (is_one_of(lower_case(file_name_of(path)), names)) return true;
    }
    return false;
  };
  const auto is_positive = [&](const Source& images) {
    return is_in(images, {"p", "pos", "positive", "positives", "positive_images", "pos_images"});
  };
  const auto is_letter = [&](const Source& images) { return is_in(images, {"a", "m", "o"}); };
  if (std::ranges::any_of(survey.images, is_letter)) return false;  // An alphabet has a p and an n too.
  bool has_negatives = false;
  for (Source& images : survey.images) {
    if (!is_in(images, {"n", "neg", "negative", "negatives", "negative_images", "neg_images"})) continue;
    images.kind = Kind::negatives;
    has_negatives = true;
  }
  if (!has_negatives || std::ranges::none_of(survey.images, is_positive)) return false;
  std::erase_if(survey.images,
                [&](const Source& images) { return images.kind == Kind::crops && !is_positive(images); });
  return true;
}

/// Whole photos that were taken for crops would train a useless model without a word.
void refuse_annotated_photos(const Survey& survey, FolderIndex& index) {
  const std::unordered_set<std::string_view> stems = survey.image_stems();
  for (const std::string& file : survey.unknown) {
    char buffer[4096];
    const std::string start = lower_case(read_start(file, buffer));
    const bool has_structure = is_one_of(extension_of(file), {".xml", ".json", ".jsonl", ".csv", ".tsv"});
    const bool is_named_so = is_annotation_folder_name(stem_of(file)) || stem_of(file) == "info";
    if (stems.contains(stem_of(file)) || is_named_so ||
        (has_structure && (mentions(start, ".jp") || mentions(start, ".png")))) {
      read_list_text(file, "an annotation file", /*may_be_empty=*/true);
      throw Error(
          file, "seems to annotate the images, but is in no format that can be read",
          "export the annotations as COCO, VOC, YOLO or CSV; if the images are crops, move the file away");
    }
  }
  const std::vector<Ancestor> above = ancestors_of(survey.root);
  for (size_t i = 0; i < 2 && i + 1 < above.size(); ++i) {
    if (!is_image_folder_name(above[i].name)) continue;
    for (const std::string& name : index[above[i + 1].path].folders) {
      if (!is_annotation_folder_name(name)) continue;
      throw Error(spell(survey.root),
                  "holds only images, and their annotations seem to be in " + joined(above[i + 1].path, name),
                  "name the annotations, or the folder that holds both; if the images are crops, rename "
                  "their folder");
    }
  }
}

/// Crops in several folders are labelled by them.
void label_crops(Survey& survey, bool has_parts) {
  std::set<std::string> labels;
  for (Source& images : survey.images) {
    if (images.kind != Kind::crops) continue;
    for (std::string_view path = survey.within(images.folder); !path.empty(); path = folder_of(path)) {
      const std::string_view name = file_name_of(path);
      if (!is_image_folder_name(name) && !(has_parts && part_named(name) != SetPart::none))
        images.label = name;
    }
    labels.insert(images.label);
  }
  if (labels.size() > 1) return;
  for (Source& images : survey.images) images.label.clear();
}

std::set<SetPart> parts_of(const std::vector<Source>& sources) {
  std::set<SetPart> parts;
  for (const Source& source : sources) {
    if (source.kind != Kind::negatives) parts.insert(source.part);
  }
  return parts;
}

void refuse_rivals(const std::vector<Source>& sources, const std::string& root) {
  const auto are_rivals = [](const Source& a, const Source& b) {
    const bool are_pieces = a.kind == b.kind && (is_per_image(a.kind) || a.kind == Kind::create_ml);
    return &a != &b && !are_pieces &&
           (a.kind != b.kind || std::max(a.part, SetPart::train) == std::max(b.part, SetPart::train));
  };
  std::vector<std::string> rivals;
  for (const Source& source : sources) {
    if (rivals.size() < 20 &&
        std::ranges::any_of(sources, [&](const Source& other) { return are_rivals(source, other); }))
      rivals.push_back(spell(source));
  }
  if (rivals.empty()) return;
  throw Error(spell(root),
              fmt::format("holds more than one set of annotations:\n    {}", fmt::join(rivals, "\n    ")),
              "name the one that you mean");
}

/// The annotator saves there all that it found in the folder, and leaves the other files as they were.
void prefer_annotators_file(Survey& survey, std::vector<std::string>& notes) {
  const std::string file = joined(survey.root, "annotations.json");
  const auto is_it = [&](const Source& one) { return one.kind == Kind::coco && one.files[0] == file; };
  const auto is_held_out = [](const Source& one) { return one.part > SetPart::train; };
  if (std::ranges::none_of(survey.annotations, is_it) || std::ranges::any_of(survey.annotations, is_held_out))
    return;
  if (!mentions(MappedFile(file).bytes().substr(0, 200), kOwnCocoMark)) return;
  if (std::erase_if(survey.annotations, std::not_fn(is_it)) > 0)
    notes.push_back(file + " is read, and the folder's other annotations are not");
}

FolderSources start_with_images(const Survey& survey) {
  FolderSources found;
  for (const Source& images : survey.images) found.image_folders.push_back(images.folder);
  return found;
}

}  // namespace

FolderSources find_sources(const std::string& root, const std::string& yaml, Split split,
                           FolderIndex& index) {
  Survey survey = survey_folder(root, index);
  FolderSources found = start_with_images(survey);
  const bool has_p_and_n = sort_positives_and_negatives(survey);
  // Cascade Trainer GUI makes these two from p/.
  std::erase_if(survey.annotations, [&](const Source& source) {
    return has_p_and_n && is_one_of(file_name_of(source.files[0]), {"pos.lst", "pos_samples.vec"});
  });
  if (!yaml.empty())
    std::erase_if(survey.annotations, [](const Source& source) { return source.kind != Kind::yolo; });
  if (!yaml.empty() && survey.annotations.empty()) {
    throw Error(yaml, "leads to no YOLO labels in " + spell(root),
                "correct its \"path\", or name the data set's folder");
  }
  for (Source& source : survey.annotations) source.yaml = yaml;
  divide_by_yaml(survey, yaml.empty() ? joined(root, "data.yaml") : yaml);
  found.lists = divide_by_lists(survey);
  prefer_annotators_file(survey, found.notes);

  const bool are_crops = survey.annotations.empty();
  if (are_crops) {
    refuse_annotated_photos(survey, index);
    if (parts_of(survey.images).empty()) {
      throw Error(spell(root), "holds neither annotations nor images of the object",
                  "name an annotation file, its folder, or a folder of crops");
    }
    if (!has_p_and_n) label_crops(survey, *parts_of(survey.images).rbegin() > SetPart::train);
  }
  const PartChoice choice(parts_of(are_crops ? survey.images : survey.annotations), split, spell(root));
  if (!choice.note().empty()) found.notes.push_back(choice.note());
  for (Source& source : survey.annotations) {
    if (choice.takes(source.part)) {
      found.sources.push_back(std::move(source));
    } else {
      std::ranges::move(source.files, std::back_inserter(found.left_out));
    }
  }
  refuse_rivals(found.sources, root);

  if (const std::string list = joined(root, "bg.txt"); is_file(list) && split == Split::train)
    found.notes.push_back(
        fmt::format("{} is no part of the annotations; training takes it with --background", list));
  // Only OpenCV's own formats keep their negatives in a folder apart.
  if (!are_crops && found.sources[0].kind != Kind::info && found.sources[0].kind != Kind::vec) return found;
  for (Source& images : survey.images) {
    const bool is_negative = images.kind == Kind::negatives;
    const SetPart part = is_negative ? std::max(images.part, SetPart::train) : images.part;
    if ((!are_crops && !is_negative) || !choice.takes(part)) continue;
    found.notes.push_back(fmt::format(
        "{}: {} taken as {}", spell(images.folder), counted(images.files.size(), "image is", "images are"),
        is_negative ? "backgrounds, by the folder's name" : "crops, each filled by one object"));
    found.sources.push_back(std::move(images));
  }
  if (found.notes.size() > 5) {
    found.notes.resize(5);
    found.notes.emplace_back("... and so on in the other folders");
  }
  return found;
}

FolderSources find_listed_sources(const std::string& list, FolderIndex& index) {
  const std::vector<Ancestor> above = ancestors_of(std::string(folder_of(list)));
  const auto image_sets = std::ranges::find(above.begin(), above.end() - 1, "ImageSets", &Ancestor::name);
  const bool is_vocs = image_sets != above.end() - 1;
  if (!is_vocs && part_of_list(list) == SetPart::none) return {};
  Survey survey = survey_folder(is_vocs ? image_sets[1].path : above[0].path, index);
  FolderSources found = start_with_images(survey);
  const std::vector<std::string> listed = listed_stems(list);
  const std::unordered_set<std::string_view> stems(listed.begin(), listed.end());
  const SetPart part = part_of_list(list);
  const bool has_own_folder =
      std::ranges::find(survey.annotations, part, &Source::part) != survey.annotations.end();
  for (Source& source : survey.annotations) {
    // The folders of the parts often use the same names.
    if (!is_per_image(source.kind) || (has_own_folder && source.part != part)) continue;
    std::erase_if(source.files, [&](const std::string& file) { return !stems.contains(stem_of(file)); });
    if (!source.files.empty()) found.sources.push_back(std::move(source));
  }
  refuse_rivals(found.sources, survey.root);
  return found;
}

}  // namespace haarrier
