#pragma once
#include <string>

#include "io/image/codec.h"

namespace haarrier {

/// Reads little more of the file than its header. Throws Error, naming the file.
ImageHeader read_image_header(const std::string& path);

}  // namespace haarrier
