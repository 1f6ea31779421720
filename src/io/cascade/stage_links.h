#pragma once
#include <optional>
#include <vector>

#include "haarrier/cascade.h"
#include "model/fault.h"

namespace haarrier {

/// How the old formats join stages. -1 is none.
struct StageLinks {
  int parent = -1;
  int next = -1;  ///< The sibling to try if this branch fails.
};

std::vector<StageLinks> stage_links(const Cascade& cascade);

/// Finishes a cascade read from an old format: sets the parents, checks it, drops the stages that no link
/// leads to, and folds the chains. If no stage has a `next`, the stages run in file order.
std::optional<Fault> link_stages(Cascade& cascade, const std::vector<StageLinks>& links);

}  // namespace haarrier
