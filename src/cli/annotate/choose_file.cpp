#include "cli/annotate/choose_file.h"

#include <fmt/format.h>

#include "cli/common_flags.h"
#include "io/annotations/survey.h"
#include "io/file.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

/// Unset if the file is missing or blank. Throws Error if it holds anything else.
std::optional<AnnotationFormat> format_by_content(const fs::path& file) {
  if (!is_file(file)) return {};
  const std::string text = to_utf8(read_file(file));
  const auto is_comment = [](std::string_view line) { return trim(line).empty() || trim(line)[0] == '#'; };
  if (trim(text).empty()) return {};
  const Kind kind = kind_of_text(text);
  if (kind == Kind::coco) return AnnotationFormat::coco;
  if (kind == Kind::info || std::ranges::all_of(split_lines(text), is_comment)) return AnnotationFormat::info;
  throw Error(file, "exists, and is neither COCO nor an info file", "mend it, or save to another file");
}

AnnotationFormat format_by_name(const fs::path& file) {
  if (const auto format = format_by_ending(file); format && format != AnnotationFormat::csv) return *format;
  throw Error(file, "its extension names no format that the annotator saves",
              "end the name with .json for COCO or .txt for an info file; haarrier convert makes the others");
}

std::vector<Source> sources_in(const fs::path& folder) {
  FolderIndex index;
  std::vector<Source> sources = survey_folder(folder, index).annotations;
  std::erase_if(sources,
                [](const Source& one) { return one.kind == Kind::vec || one.kind == Kind::detections; });
  return sources;
}

bool is_one_file(const std::vector<Source>& sources) {
  return sources.size() == 1 && !is_per_image(sources[0].kind);
}

Annotations inherit(const fs::path& folder, const std::vector<Source>& sources) {
  if (sources.empty()) return {};
  const auto differs = [&](const Source& one) { return one.part != sources[0].part; };
  if (std::ranges::any_of(sources, differs)) {
    throw Error(folder, "is divided into parts for training and testing, which one file would mix",
                "annotate one part's folder, or name its file with -o");
  }
  Annotations found = examine_annotations(is_one_file(sources) ? fs::path(sources[0].files[0]) : folder,
                                          {.split = Split::all});
  const size_t missing = std::erase_if(
      found.problems, [](const Problem& problem) { return problem.cause.starts_with("cannot find"); });
  if (!found.problems.empty()) throw Error(std::move(found.problems));

  const size_t guessed = std::erase_if(found.images, [](const LabelledImage& image) {
    return std::ranges::any_of(image.objects,
                               [](const LabelledBox& object) { return object.score.has_value(); });
  });
  found.notes = {fmt::format("the {} annotations of {} are loaded; their own files stay as they are",
                             found.format, counted(found.images.size(), "photo"))};
  if (missing > 0)
    found.notes.push_back(fmt::format("those of {} stay only there", counted(missing, "missing photo")));
  if (guessed > 0)
    found.notes.push_back(
        fmt::format("a model's boxes in {} are not taken as labels", counted(guessed, "photo")));
  return found;
}

// A file that the user names harms no other, so it is also the way round those that cannot be used.
Annotations inherit_if_possible(const fs::path& folder, AnnotationFormat format) {
  std::string cause = "an info file cannot hold their labels or ignore flags";
  try {
    Annotations found = inherit(folder, sources_in(folder));
    const std::vector<LabelCount> labels = count_labels(found);
    if (format == AnnotationFormat::coco || labels.empty() || (labels.size() == 1 && labels[0].ignored == 0))
      return found;
  } catch (const Error& error) {
    cause = error.problems()[0].where + ": " + error.problems()[0].cause;
  }
  return {.notes = {"the folder's other annotations are not loaded: " + cause}};
}

}  // namespace

AnnotationFile choose_file(const fs::path& folder, const fs::path& output) {
  if (!is_folder(folder)) throw Error(folder, "is no folder", "name the folder that holds the photos");
  const fs::path file = output.empty() ? folder / "annotations.json" : output;
  if (const auto format = format_by_content(file)) return {file, *format};
  const AnnotationFormat format = format_by_name(file);
  if (!output.empty()) return {file, format, inherit_if_possible(folder, format)};

  const std::vector<Source> sources = sources_in(folder);
  try {
    if (is_one_file(sources) && sources[0].kind == Kind::coco) return {sources[0].files[0], format};
  } catch (const CannotEdit&) {
    // Then it is as good as another format.
  }
  return {file, format, inherit(folder, sources)};
}

AnnotationFile open_info_file(const fs::path& path) {
  return {path, format_by_content(path).value_or(AnnotationFormat::info)};
}

}  // namespace haarrier::cli
