#pragma once
#include <span>
#include <vector>

#include "detect/scanner.h"

namespace haarrier {

/// One cascade's part in a search.
struct Target {
  const PreparedCascade* prepared = nullptr;
  std::vector<Layer> layers;  ///< Of consecutive levels.
  std::vector<Window> windows;
};

/// Scans the targets' layers from `first_level` to `last_level` on several threads, sharing each resized
/// layer among them. Adds to each target's windows, which end up by level, then row, then column.
void search_levels(GrayView image, GrayView mask, std::span<Target> targets, int first_level, int last_level,
                   int threads);

}  // namespace haarrier
