#pragma once
#include "detect/filter.h"

namespace haarrier {

/// A vector of neighbouring windows of one row.
struct Group {
  uint32_t position;  ///< The first window's offset within a plane.
  uint32_t live;      ///< A bit for each window that is still in the running.
};

/// Appends the positions of the groups' live windows.
void list_windows(std::span<const Group> groups, std::vector<uint32_t>& positions);

/// Drops the windows whose norm is not above `least`.
void keep_norms_above(int least, const int16_t* planes, std::span<Group> groups);

/// Drops the windows that surely fail the stage, and returns how many are left. `aligned` chooses its aligned
/// stumps. If the stage has a sure limit, `sure` may take a word for each group, with the windows that surely
/// pass.
size_t run_filter_stage(const FilterStage& stage, int16_t* planes, int plane_size, bool aligned,
                        std::span<Group> groups, uint32_t* sure);

/// Those of the `live` windows that may pass one of the panel stages. `panel` begins with a vector for each
/// WindowPlane.
uint32_t run_filter_on_panel(const FilterStage& stage, int16_t* panel, uint32_t live);

}  // namespace haarrier
