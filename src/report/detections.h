#pragma once
#include <filesystem>
#include <span>
#include <string>

#include "haarrier/detector.h"

namespace haarrier {

enum class DetectionFormat { text, jsonl, csv, info };

struct DetectionStyle {
  DetectionFormat format = DetectionFormat::text;
  bool with_angle = false;
};

/// What comes before the first image; empty for most formats.
std::string format_header(DetectionStyle style);

/// One image's results, in whole lines.
std::string format_detections(DetectionStyle style, const std::filesystem::path& image, Size size,
                              std::span<const Detection> detections);

}  // namespace haarrier
