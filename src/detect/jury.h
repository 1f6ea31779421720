#pragma once
#include <span>
#include <vector>

#include "detect/jury_kernel.h"

namespace haarrier {

/// Gives the Judge's verdicts on many scattered windows at once, in panels.
class Jury {
 public:
  /// HOG, branching stages and very large windows are left to the Judge. `flat` must outlive this.
  Jury(const Cascade& cascade, const FlatCascade& flat, std::span<const HaarForm> forms, bool tilted);

  /// Whether this is likely to be quicker than the Judge for so many windows.
  bool is_worth_it(size_t windows) const;

  /// Keeps the windows that pass every stage, in their order, and gives their sums in the last.
  void judge(const Tile& tile, std::vector<uint32_t>& positions, std::vector<double>& sums) const;

 private:
  const FlatCascade& flat_;
  FeatureKind kind_;
  std::vector<PanelNode> nodes_;
  size_t largest_tree_ = 0;
  double panel_cycles_ = 0;
  double judge_cycles_ = 0;
};

}  // namespace haarrier
