#pragma once
#include <future>

#include "train/checkpoint_format.h"
#include "train/pulse.h"

namespace haarrier {

/// Keeps a training's state in a file. With an empty path it does nothing.
class CheckpointFile {
 public:
  /// Throws Error if the path cannot be written, or holds anything but a checkpoint.
  CheckpointFile(std::filesystem::path path, Pulse& pulse);

  /// The state that an earlier run of this very training left. Any other is passed over with a note, as is
  /// one that `fits` refuses.
  std::optional<ChainState> resume(const Fingerprint& fingerprint,
                                   const std::function<bool(const ChainState&)>& fits);
  /// Writes while training goes on. A failure earns a note and no more, as the model may yet find room.
  void save(const ChainState& state);
  /// Waits for the last write.
  void flush();
  void remove();

 private:
  std::filesystem::path path_;
  Pulse& pulse_;
  Fingerprint fingerprint_;
  bool has_failed_ = false;
  std::future<void> writing_;
};

}  // namespace haarrier
