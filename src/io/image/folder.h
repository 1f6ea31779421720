#pragma once
#include <filesystem>
#include <string_view>
#include <vector>

namespace haarrier {

/// Whether the name ends like an image that read_gray takes, in any letter case.
bool has_image_extension(std::string_view name);

/// Whether `path` is a file that starts like such an image, whatever its name; but a .gif file is a video.
bool is_image_file(const std::filesystem::path& path);

/// The images in a folder and below it, in name order: files that are named like one or start like one.
/// Hidden files and folders, such as "._cat.jpg", are passed over.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& folder);

}  // namespace haarrier
