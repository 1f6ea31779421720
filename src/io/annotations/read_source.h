#pragma once
#include <span>
#include <string>

#include "io/annotations/sources.h"
#include "io/lists/list_file.h"

namespace haarrier {

/// Parses a text of that kind. Throws Error if it is of none that holds annotations.
ListFile parse_annotations(Kind kind, const std::string& path, std::string_view text, FolderIndex& index);

/// Parses a source's files, other than a .vec.
ListFile parse_source(const Source& source, FolderIndex& index);

}  // namespace haarrier
