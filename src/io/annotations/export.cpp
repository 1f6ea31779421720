#include "io/annotations/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/parallel.h"
#include "io/annotations/folder_index.h"
#include "io/annotations/writers.h"
#include "io/file.h"
#include "io/folders.h"
#include "io/image/codec.h"
#include "io/image/folder.h"
#include "io/lists/folded_name.h"
#include "io/text.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

/// A stem for each image's own files, which differ even where letter case does not count.
std::vector<std::string> distinct_stems(std::span<const LabelledImage> images) {
  std::vector<std::string> stems;
  std::unordered_set<std::string> taken = {"classes", "labels"};
  for (const LabelledImage& image : images) {
    std::string stem(stem_of(image.path.native()));
    if (stem.empty() || stem[0] == '.') stem = fmt::format("_{}", stem);
    for (bool must_differ = image.pixels != nullptr; must_differ || !taken.insert(folded_name(stem)).second;
         must_differ = false) {
      stem += fmt::format("_{:06}", stems.size() + 1);
    }
    stems.push_back(std::move(stem));
  }
  return stems;
}

class Planner {
 public:
  Planner(const Annotations& annotations, const fs::path& path)
      : annotations_(annotations), images_(annotations.images), path_(path) {}

  Export plan(AnnotationFormat format) && {
    if (format == AnnotationFormat::voc) {
      plan_voc();
    } else if (format == AnnotationFormat::yolo) {
      plan_yolo();
    } else {
      const auto text = format == AnnotationFormat::info   ? info_text
                        : format == AnnotationFormat::coco ? coco_text
                                                           : csv_text;
      const fs::path folder = path_.parent_path();
      std::string bytes = text(images_, names_from(folder, folder / (path_.stem().native() + "_images")));
      export_.files.push_back({path_, std::move(bytes)});
    }
    if (format == AnnotationFormat::info || format == AnnotationFormat::yolo)
      note_losses(format == AnnotationFormat::info);
    return std::move(export_);
  }

 private:
  const std::vector<std::string>& stems() {
    if (stems_.empty()) stems_ = distinct_stems(images_);
    return stems_;
  }

  /// Gives an image without a file one, in `folder`.
  fs::path add_sample(size_t i, const fs::path& folder) {
    const GrayImage& sample = *images_[i].pixels;
    export_.files.push_back({folder / (stems()[i] + ".png"),
                             kPng.encode({sample.pixels.data(), sample.size(), 1, sample.stride()})});
    return export_.files.back().path;
  }

  std::vector<std::string> names_from(const fs::path& folder, const fs::path& sample_folder) {
    std::map<std::string, std::string, std::less<>> ways;
    std::vector<std::string> names;
    for (size_t i = 0; i < images_.size(); ++i) {
      const std::string path = images_[i].pixels ? add_sample(i, sample_folder) : images_[i].path;
      const auto [way, is_new] = ways.try_emplace(std::string(folder_of(path)));
      std::error_code unreachable;
      if (is_new)
        way->second = fs::relative(fs::current_path() / way->first, fs::current_path() / folder, unreachable);
      if (unreachable)
        throw Error(path, "cannot be reached: " + unreachable.message(),
                    "check the path and its permissions");
      names.push_back(joined(way->second == "." ? "" : way->second, file_name_of(path)));
    }
    return names;
  }

  /// Files that are left from another set would be read as part of this one.
  void refuse_leftovers(const fs::path& folder, const std::string& extension) {
    const std::unordered_set<std::string_view> own(stems().begin(), stems().end());
    const Listing listing(folder);
    for (const Listing::File& file : listing.files) {
      if (!file.lower.ends_with(extension) || own.contains(stem_of(file.name))) continue;
      throw Error(folder, fmt::format("already holds {}, which would mix with these annotations", file.name),
                  "name a new or empty folder");
    }
  }

  void plan_voc() {
    refuse_leftovers(path_, ".xml");
    const LabelNames labels(images_);
    const std::vector<std::string> names = names_from(path_, path_ / "images");
    for (size_t i = 0; i < images_.size(); ++i)
      export_.files.push_back({path_ / (stems()[i] + ".xml"), voc_text(images_[i], names[i], labels)});
  }

  // YOLO's files name no image: it has to be in the folder beside them.
  void plan_yolo() {
    refuse_leftovers(path_ / "labels", ".txt");
    const LabelNames labels(images_);
    for (size_t i = 0; i < images_.size(); ++i) {
      if (images_[i].pixels) {
        add_sample(i, path_ / "images");
      } else {
        add_copy(images_[i].path, path_ / "images" / stems()[i]);
      }
      export_.files.push_back({path_ / "labels" / (stems()[i] + ".txt"), yolo_text(images_[i], labels)});
    }
    export_.files.push_back({path_ / "data.yaml", yolo_yaml_text(labels)});
  }

  void add_copy(const fs::path& image, fs::path copy) {
    copy += has_image_extension(image.native()) ? image.extension() : ".jpg";
    if (!is_file(copy)) return export_.files.push_back({copy, "", image});
    if (std::error_code unknown; fs::equivalent(image, copy, unknown) || read_file(image) == read_file(copy))
      return;
    throw Error(copy, "is another image than " + image.native() + ", which would replace it",
                "name a new or empty folder");
  }

  void note_losses(bool is_info) {
    size_t ignored = 0;
    size_t scored = 0;
    size_t rounded = 0;
    for (const LabelledImage& image : images_) {
      for (const LabelledBox& object : image.objects) {
        ignored += object.ignore;
        scored += object.score.has_value();
        rounded += is_info && !object.ignore && to_box(to_rect(object.box)) != object.box;
      }
    }
    const auto note = [&](size_t count, std::string_view what) {
      if (count > 0)
        export_.notes.push_back(
            fmt::format("{}: {} {}", path_.native(), counted(count, "box", "boxes"), what));
    };
    note(ignored,
         "to ignore left out, as the format cannot mark them: what they cover will count as background. "
         "COCO, VOC and CSV keep them");
    note(scored, "written without a score, as the format has none");
    note(rounded, "rounded to whole pixels");
    if (const size_t labels = count_labels(annotations_).size(); is_info && labels > 1) {
      export_.notes.push_back(
          fmt::format("{}: the boxes of {} labels are written as one kind, as the format has no labels; "
                      "--label chooses one",
                      path_.native(), labels));
    }
  }

  const Annotations& annotations_;
  const std::vector<LabelledImage>& images_;
  const fs::path& path_;
  std::vector<std::string> stems_;
  Export export_;
};

}  // namespace

void Export::write() const {
  std::set<std::string_view> folders;
  for (const File& file : files) folders.insert(folder_of(file.path.native()));
  for (const std::string_view folder : folders) create_folders(folder);
  parallel_for(files.size(), 0, [&](size_t i) {
    const File& file = files[i];
    if (file.original.empty()) return write_file(file.path, file.bytes);
    // A second name costs no space, but only works within one disk.
    std::error_code failure;
    fs::create_hard_link(fs::canonical(file.original, failure), file.path, failure);
    if (failure) write_file(file.path, read_file(file.original));
  });
}

Export plan_export(const Annotations& annotations, const fs::path& path, AnnotationFormat format) {
  return naming_file(path.native(), [&] { return Planner(annotations, path).plan(format); });
}

std::vector<std::string> write_annotations(const Annotations& annotations, const fs::path& path,
                                           AnnotationFormat format) {
  const Export planned = plan_export(annotations, path, format);
  planned.write();
  return planned.notes;
}

}  // namespace haarrier
