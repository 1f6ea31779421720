#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "haarrier/error.h"
#include "haarrier/tracker.h"
#include "haarrier/video.h"

// Searches of many images, or of a video's frames, on every core.
namespace haarrier {

struct FileJob {
  std::filesystem::path image;
  std::filesystem::path drawing;  ///< Where to write a marked copy, if anywhere. It must not be an input.
};

struct FileResult {
  Size size;  ///< Empty if the image could not be read or searched.
  std::vector<DetectedObject> objects;
  std::optional<Error> error;  ///< Why not, or why its drawing was not written.
};

/// Decodes and searches several images at a time. A bad file does not stop the rest. `deliver` gets each
/// job's index and result in order, one call at a time but on any thread. If it throws, the batch ends.
void detect_files(const ObjectSearch& search, std::span<const FileJob> jobs,
                  const std::function<void(size_t, FileResult)>& deliver);
std::vector<FileResult> detect_files(const ObjectSearch& search,
                                      std::span<const std::filesystem::path> images);

struct FrameResult {
  Frame frame;
  std::vector<DetectedObject> objects;
};

/// Searches a video frame by frame.
class VideoScan {
 public:
  /// With `tracking`, a Tracker follows the objects. A mask in the search's options is borrowed.
  VideoScan(ObjectSearch search, VideoReader reader, const std::optional<TrackOptions>& tracking = {});

  const VideoInfo& info() const { return reader_.info(); }

  /// The next frame and its objects, reusing the memory of `result`. It ends as VideoReader::read does.
  bool next(FrameResult& result);

 private:
  void scan_ready_frames();

  ObjectSearch search_;
  VideoReader reader_;
  std::optional<Tracker> tracker_;
  int64_t last_number_ = -1;
  std::vector<FrameResult> batch_;
  size_t scanned_ = 0;
  size_t taken_ = 0;
};

}  // namespace haarrier
