#pragma once
#include <span>
#include <string>

#include "io/annotations/folder_index.h"
#include "io/lists/list_file.h"

namespace haarrier {

bool is_image_folder_name(std::string_view name);
bool is_annotation_folder_name(std::string_view name);

/// Gives each entry its image's path, or else a problem. Most formats record no more than a name, and leave
/// the folder to convention: beside the annotations, or in "images" beside their folder.
/// `list.path` is the annotation file, or any of a folder's files that each annotate one image.
/// `last_resorts` are searched only if no image at all is found otherwise.
void find_nearby_images(ListFile& list, FolderIndex& index, std::span<const std::string> last_resorts);

}  // namespace haarrier
