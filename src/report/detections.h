#pragma once
#include <filesystem>
#include <span>
#include <string>

#include "haarrier/detector.h"

namespace haarrier {

enum class DetectionFormat { text, jsonl, csv, info };

/// What comes before the first image; empty for most formats.
std::string format_header(DetectionFormat format);

/// One image's results, in whole lines.
std::string format_detections(DetectionFormat format, const std::filesystem::path& image, Size size,
                              std::span<const Detection> detections);

}  // namespace haarrier
