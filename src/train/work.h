#pragma once
#include "haarrier/cascade.h"

// Training counts its work and never times it, so that a model does not depend on the machine. These bring
// the counts to about seconds on one core.
namespace haarrier {

inline constexpr double kWorkPerSearchUnit = 0.7e-9;  ///< See SplitSearch::work.
inline constexpr double kWorkPerCopyPixel = 5e-9;
inline constexpr double kWorkPerCopyTree = 8e-9;
/// For each window that reaches the refiner, which takes them in groups.
inline constexpr double kWorkPerRefinedWindow = 15e-6;

/// For each window scanned, where the average one meets so many nodes.
inline double scan_work(double nodes_per_window) { return 5e-9 + 0.32e-9 * nodes_per_window; }

inline double count_nodes(const Stage& stage) {
  size_t nodes = 0;
  for (const Tree& tree : stage.trees) nodes += tree.nodes.size();
  return static_cast<double>(nodes);
}

}  // namespace haarrier
