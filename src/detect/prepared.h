#pragma once
#include <vector>

#include "detect/filter.h"
#include "detect/judge.h"
#include "detect/jury.h"

namespace haarrier {

/// Everything about a valid cascade that is worked out once, before any image is seen.
class PreparedCascade {
 public:
  explicit PreparedCascade(Cascade source);
  PreparedCascade(const PreparedCascade&) = delete;

  const Cascade cascade;
  const TileLayout layout;
  const bool has_tilted;
  const bool branches;
  /// The first stages, then for each stage those that follow it.
  const std::vector<std::vector<int>> children;
  const Judge judge;
  const Jury jury;
  const Filter filter;  ///< Empty for HOG, which visits too few windows to gain from one.

 private:
  PreparedCascade(Cascade& source, const std::vector<HaarForm>& forms);
};

}  // namespace haarrier
