#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "haarrier/error.h"
#include "haarrier/geometry.h"

namespace haarrier {

/// An image as an annotation file gives it, before anything is looked up on the disk.
struct ListEntry {
  std::string name;
  std::string origin;  ///< "file:line".
  std::vector<Box> boxes;
  std::vector<Problem> problems;  ///< What is wrong with the record itself.
};

/// What the parser of any annotation format returns.
struct ListFile {
  std::filesystem::path path;
  std::vector<ListEntry> entries;
  std::vector<std::string> notes;
};

/// Parses records of `name count x y width height ...`. `path` is only for messages and look-ups.
ListFile parse_info_file(const std::filesystem::path& path, std::string_view text);

/// Whether `text` gives counts and boxes, and not just names.
bool is_info_file(std::string_view text);

/// Parses a name a line.
ListFile parse_name_list(const std::filesystem::path& path, std::string_view text);

}  // namespace haarrier
