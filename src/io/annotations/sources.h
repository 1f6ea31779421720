#pragma once
#include <string>
#include <vector>

#include "haarrier/dataset.h"
#include "io/annotations/folder_index.h"
#include "io/annotations/kind.h"
#include "io/annotations/parts.h"

namespace haarrier {

/// One annotation file; or one folder's files that each annotate an image; or one folder's crops.
struct Source {
  Kind kind = Kind::unknown;
  std::string folder;
  std::vector<std::string> files;
  SetPart part = SetPart::none;
  std::string label;  ///< Of crops.
  std::string yaml;   ///< What names a YOLO set's classes, if the user chose it.
};

/// What to read of a folder.
struct FolderSources {
  std::vector<Source> sources;
  std::vector<std::string> left_out;       ///< Annotation files of images in other parts of the set.
  std::vector<std::string> image_folders;  ///< All that hold images.
  std::vector<std::string> lists;          ///< Those that divide the set, such as train.txt.
  std::vector<std::string> notes;
};

/// Works out what data set a folder holds. Throws Error if there is none, or more than one.
/// `yaml` is the data.yaml that the user named, if any.
FolderSources find_sources(const std::string& root, const std::string& yaml, Split split, FolderIndex& index);

/// For a list of images' names, such as VOC's ImageSets/Main/val.txt: the annotation files of those images.
/// No sources if it is no such list.
FolderSources find_listed_sources(const std::string& list, FolderIndex& index);

}  // namespace haarrier
