#pragma once
#include <string>
#include <vector>

#include "haarrier/video.h"

namespace haarrier {

enum class SourceKind { file, url, camera, raw };

/// Whatever exists on the disk is a file, however it is named, but for "-" and cameras' devices.
SourceKind kind_of_source(const std::string& source);

/// The source with *** for a URL's password, and for query values that are named like secrets.
std::string without_secrets(const std::string& source);

/// ffmpeg's arguments for reading the source, up to the one after -i. Throws Error if it is plainly absent.
std::vector<std::string> input_arguments(const std::string& source, const VideoOptions& options);

}  // namespace haarrier
