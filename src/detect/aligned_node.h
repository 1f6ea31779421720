#pragma once
#include <optional>

#include "detect/filter_node.h"

// A load of 64 bytes that is not aligned crosses a cache line, and takes twice as long. While groups are
// still aligned, an upright edge or bar can do without such loads: its rows are combined first, from two
// aligned vectors each, and its columns are then picked out of that pair by permutes.
namespace haarrier {

/// Whether this processor has such permutes, and quick ones.
bool gains_from_aligned_nodes();

/// `placed`, which came from `draft`, in one of the aligned shapes, if its feature allows. `plane` is its
/// plane's offset.
std::optional<FilterNode> to_aligned(FilterNode placed, const DraftNode& draft, const TileLayout& layout,
                                     int plane, int step);

}  // namespace haarrier
