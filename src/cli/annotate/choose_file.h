#pragma once
#include "cli/annotate/annotation_file.h"

namespace haarrier::cli {

/// Opens `output`, or if that is empty the folder's own COCO file. A new file inherits the annotations that
/// the folder has in any other format. Throws Error if there are some that cannot be read.
AnnotationFile choose_file(const std::filesystem::path& folder, const std::filesystem::path& output);

/// An info file, whatever its name, unless it already holds COCO.
AnnotationFile open_info_file(const std::filesystem::path& path);

}  // namespace haarrier::cli
