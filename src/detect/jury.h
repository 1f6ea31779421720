#pragma once
#include <span>
#include <vector>

#include "detect/panel_kernel.h"
#include "detect/tile.h"

namespace haarrier {

/// A window that the filter has not ruled out.
struct Candidate {
  uint32_t position;  ///< As in a Sieve.
  int stage;          ///< The first that the filter has not tried.
  double sum = 0;     ///< At least its sum so far; once it is accepted, exactly its last stage's.
};

/// Gives the Judge's verdicts on many scattered windows at once, in panels. It takes over from the filter
/// when that has too few windows left in each vector, by a rough model of what each costs. The model decides
/// only how fast a scan is, never what it finds.
class Jury {
 public:
  /// HOG, branching stages and very large windows are left to the Judge. `flat` must outlive this.
  Jury(const Cascade& cascade, const FlatCascade& flat, std::span<const HaarForm> forms, bool tilted);

  /// Whether to stop filtering before `stage`, with `windows` left in `groups` vectors.
  bool should_take_over(int stage, size_t windows, size_t groups, int group_lanes) const;
  /// Whether this is quicker than the Judge for so many windows.
  bool is_worth_it(size_t windows) const;

  /// Keeps the candidates that pass every stage. They are in order, before and after.
  void judge(const Tile& tile, std::vector<Candidate>& candidates) const;

 private:
  class Session;
  struct StagePlan {
    double rough_mark = 0;  // The pass mark, less what rounded sums can lose.
    double in_filter = 0;   // Cycles for one vector.
    double in_panel = 0;
  };

  void pack_nodes(const Cascade& cascade, std::span<const HaarForm> forms);
  void plan_stages(const Cascade& cascade);

  const FlatCascade& flat_;
  Size window_;
  FeatureKind kind_;
  bool tilted_;
  std::vector<PanelNode> nodes_;
  std::vector<PanelNode> sorted_nodes_;
  std::vector<StagePlan> plans_;
  size_t largest_tree_ = 0;
  double panel_cost_ = 0;
  double all_in_panel_ = 0;
  double all_in_judge_ = 0;
};

}  // namespace haarrier
