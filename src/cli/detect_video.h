#pragma once
#include "cli/detect_jobs.h"

namespace haarrier::cli {

/// What the jobs of one call share.
struct DetectRun {
  const DetectArguments& arguments;
  ObjectSearch search;
  DetectionStyle style;
};

struct VideoOutcome {
  bool failed = false;
  bool stopped = false;  ///< The user has had enough.
};

/// Prints a video's results and any error, and draws and shows it as asked. A signal that interrupts a file,
/// or a closed pipe, ends the process once it has tidied up.
VideoOutcome scan_video(const DetectRun& run, const DetectJob& job);

}  // namespace haarrier::cli
