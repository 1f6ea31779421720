#pragma once
#include <optional>
#include <span>
#include <vector>

#include "detect/landmark.h"
#include "detect/proposals.h"

namespace haarrier {

/// Scans a video's frames in part. A sweep takes a few whole levels of the pyramid in turn, and yields leads:
/// places that look somewhat like an object. Then the known objects and the best leads are scanned, and the
/// search spreads in place and size from each window that passes. As the windows are those of a full scan, an
/// object that is found at all gets much the same box and score. It serves one cascade and one set of
/// options.
class WindowFollower {
 public:
  /// Sets up the next search. It sweeps every `interval`th level, or none for 0, and looks at the `expected`
  /// boxes.
  void prepare(int interval, std::span<const Box> expected);

  /// As find_upright.
  void find(const PreparedCascade& prepared, GrayView image, const DetectOptions& options,
            std::vector<Detection>& found);

 private:
  struct Lead {
    Landmark place;
    double promise;  ///< A logarithm, which falls with age.
  };

  const PreparedCascade& scout_for(const PreparedCascade& prepared, const DetectOptions& options);
  void sweep(const PreparedCascade& prepared, GrayView image, const DetectOptions& options);
  void add_leads(const Cascade& cascade, const DetectOptions& options, std::span<const Proposal> proposals,
                 double bonus);
  void keep_best_leads(size_t count);

  int interval_ = 1;
  int64_t turn_ = 0;
  std::optional<PreparedCascade> scout_;
  Mipmap mipmap_;
  std::vector<Layer> layers_;
  std::vector<Box> expected_;
  std::vector<Lead> leads_;
};

}  // namespace haarrier
