#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "haarrier/objects.h"

namespace haarrier {

enum class DetectionFormat { text, jsonl, csv, info };

struct DetectionStyle {
  DetectionFormat format = DetectionFormat::text;
  bool with_angle = false;
  bool with_frames = false;  ///< Some input is a video.
  bool with_ids = false;
  std::vector<std::string> part_names;
};

/// An image, or a frame of a video.
struct Picture {
  std::string name;
  Size size;
  std::optional<int64_t> frame;
  double time = 0;
};

/// What comes before the first image; empty for most formats.
std::string format_header(const DetectionStyle& style);

/// One picture's results, in whole lines.
std::string format_detections(const DetectionStyle& style, const Picture& picture,
                              std::span<const DetectedObject> objects);

}  // namespace haarrier
