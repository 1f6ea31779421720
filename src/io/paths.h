#pragma once
#include <string>
#include <string_view>

// Paths are plain strings here: std::filesystem::path would cost more than reading a large set's files.
namespace haarrier {

/// `name` within `folder`, of which "" is the working directory.
std::string joined(std::string_view folder, std::string_view name);
std::string_view file_name_of(std::string_view path);
std::string_view folder_of(std::string_view path);
/// The file's name without its extension.
std::string_view stem_of(std::string_view path);
/// With its dot, in lower case.
std::string extension_of(std::string_view path);

}  // namespace haarrier
