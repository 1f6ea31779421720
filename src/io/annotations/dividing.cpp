#include "io/annotations/dividing.h"

#include <algorithm>
#include <unordered_map>

#include "io/annotations/data_yaml.h"
#include "io/file.h"
#include "io/image/folder.h"
#include "io/lists/list_text.h"
#include "io/text.h"

namespace haarrier {
namespace {

/// What a folder of images and the folder of their labels have in common, as "/a/b".
std::string shared_names(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::string names;
  for (const std::filesystem::path& name : std::filesystem::path(path)) {
    if (!is_one_of(name.native(), {"", "/", ".", "..", "images", "labels"}))
      names.append("/").append(name.native());
  }
  return names;
}

}  // namespace

std::vector<std::string> listed_stems(const std::string& list) {
  std::vector<std::string> stems;
  const std::string text = read_list_text(list, "a list of images", /*may_be_empty=*/true);
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    line.remove_prefix(line.find_last_of("/\\") + 1);
    if (has_image_extension(line)) {
      stems.emplace_back(stem_of(line));
    } else {
      stems.emplace_back(line);
      stems.emplace_back(take_word(line));
    }
  }
  return stems;
}

SetPart part_of_list(std::string_view path) {
  std::string_view stem = stem_of(path);
  if (stem.starts_with("autosplit_")) stem.remove_prefix(stem.find('_') + 1);
  const bool is_other_task = is_one_of(file_name_of(folder_of(path)), {"Layout", "Segmentation", "Action"});
  return extension_of(path) == ".txt" && !is_other_task ? part_named(stem) : SetPart::none;
}

std::vector<std::string> divide_by_lists(Survey& survey) {
  std::vector<std::string> lists;
  std::unordered_map<std::string, SetPart> parts;
  for (const std::string& list : survey.unknown) {
    const SetPart part = part_of_list(list);
    if (part == SetPart::none) continue;
    lists.push_back(list);
    // "trainval" holds the other two. An image that is listed for training is never held out.
    const bool yields = stem_of(list) == "trainval";
    for (std::string& stem : listed_stems(list)) {
      const auto [known, is_new] = parts.try_emplace(std::move(stem), yields ? SetPart::none : part);
      if (!yields && (known->second == SetPart::none || part == SetPart::train)) known->second = part;
    }
  }
  if (parts.empty()) return lists;
  std::vector<Source> divided;
  for (Source& source : survey.annotations) {
    if (!is_per_image(source.kind) || source.part > SetPart::train) {
      divided.push_back(std::move(source));
      continue;
    }
    Source pieces[4];
    for (std::string& file : source.files) {
      const auto listed = parts.find(std::string(stem_of(file)));
      const SetPart part = listed == parts.end() ? source.part : std::max(listed->second, SetPart::train);
      pieces[static_cast<int>(part)].files.push_back(std::move(file));
    }
    for (int part = 0; part < 4; ++part) {
      if (!pieces[part].files.empty())
        divided.push_back({source.kind, source.folder, std::move(pieces[part].files),
                           static_cast<SetPart>(part), "", source.yaml});
    }
  }
  survey.annotations = std::move(divided);
  return lists;
}

void divide_by_yaml(Survey& survey, const std::string& yaml) {
  if (!is_file(yaml)) return;
  const std::string text = read_list_text(yaml, "YAML", /*may_be_empty=*/true);
  const auto is_under = [&](const Source& source, const char* key) {
    const std::string own = shared_names(std::string(survey.within(source.folder)));
    return source.kind == Kind::yolo && !own.empty() &&
           std::ranges::any_of(yaml_list(text, key), [&](const std::string& folder) {
             const std::string names = shared_names(folder);
             return names.ends_with(own) || (!names.empty() && own.starts_with(names + '/'));
           });
  };
  if (std::ranges::none_of(survey.annotations,
                           [&](const Source& source) { return is_under(source, "train"); }))
    return;
  for (Source& source : survey.annotations) {
    for (const char* key : {"test", "val", "train"}) {
      if (is_under(source, key)) source.part = part_named(key);
    }
  }
  std::erase_if(survey.annotations, [](const Source& source) {
    return source.kind == Kind::yolo && source.part == SetPart::none;
  });
}

}  // namespace haarrier
