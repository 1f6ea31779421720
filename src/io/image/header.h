#pragma once
#include <span>
#include <string>
#include <string_view>

#include "io/image/codec.h"

namespace haarrier {

/// As much of a regular file's start as fits `buffer`; empty if it cannot be read.
std::string_view read_start(const std::string& path, std::span<char> buffer);

/// Reads little more of the file than its header. Throws Error, naming the file.
ImageHeader read_image_header(const std::string& path);

}  // namespace haarrier
