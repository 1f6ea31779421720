#pragma once
#include "cli/common_flags.h"
#include "haarrier/batch.h"
#include "report/detections.h"

namespace haarrier::cli {

struct DetectArguments {
  ModelArguments model;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> lists;
  DetectionFormat format = DetectionFormat::text;
  std::filesystem::path draw;
  std::filesystem::path mask;
  DetectOptions options;
  std::vector<std::filesystem::path> inside;
  VideoOptions video;
  bool track = false;
  TrackOptions tracking;
  bool show = false;
};

struct DetectJob {
  std::filesystem::path source;
  std::string origin;             ///< The list's line that named it, if one did.
  std::filesystem::path drawing;  ///< Where its marked copy goes, if anywhere.
  bool is_video = false;
};

/// Every image and video that the arguments name, in order. Throws Error if a drawing could not be written,
/// or would replace an input.
std::vector<DetectJob> list_jobs(const DetectArguments& arguments);

}  // namespace haarrier::cli
