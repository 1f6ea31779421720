#pragma once
#include <filesystem>

namespace haarrier {

/// Creates the folder and those that lead to it, unless it exists or is "". Throws Error if it cannot.
void create_folders(const std::filesystem::path& folder);

/// If there is such a file, adds ".old" to its name.
void set_aside(const std::filesystem::path& file);

}  // namespace haarrier
