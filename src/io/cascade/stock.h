#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "haarrier/error.h"

namespace haarrier {

/// The folders that hold OpenCV's stock cascades on this computer, the preferred first.
std::vector<std::filesystem::path> stock_folders();

/// The file for "eye", "haarcascade_eye" or "haarcascade_eye.xml". A short name prefers Haar to LBP.
std::optional<std::filesystem::path> find_stock_cascade(const std::string& name,
                                                        const std::vector<std::filesystem::path>& folders);

/// Lists the names that there are, or says how to install some.
Error unknown_cascade(const std::string& name, const std::vector<std::filesystem::path>& folders);

/// Whether `name` has the form of one: no folder, and no extension unless it is the full file name.
bool could_be_stock_name(const std::filesystem::path& name);

}  // namespace haarrier
