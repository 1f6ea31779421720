#pragma once
#include <deque>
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
  /// With `tracking`, a Tracker follows the objects, and in a file it looks back for new ones. A mask in the
  /// search's options is borrowed.
  VideoScan(ObjectSearch search, VideoReader reader, const std::optional<TrackOptions>& tracking = {});

  const VideoInfo& info() const { return reader_.info(); }

  /// The next frame and its objects, reusing the memory of `result`. It ends as VideoReader::read does.
  bool next(FrameResult& result);

 private:
  bool read_frame();
  void scan_ready_frames();
  void track_frame();

  ObjectSearch search_;
  VideoReader reader_;
  std::optional<Tracker> tracker_;
  size_t held_back_ = 0;  // The frames in which the tracker may yet look back.
  int64_t last_number_ = -1;
  std::deque<FrameResult> results_;
  std::vector<Frame> spare_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace haarrier
