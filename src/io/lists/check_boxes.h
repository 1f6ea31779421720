#pragma once
#include <optional>

#include "io/lists/list_file.h"

// Both need the entries' headers, and their boxes in the upright images.
namespace haarrier {

/// If all boxes would fit as two corners, then corners is what they are when most leave their image as they
/// stand, or when their "width" grows in step with their x.
std::optional<Problem> find_corner_mistake(const std::vector<ListEntry>& entries);

/// Removes the boxes that are of no use, each with a problem or a note, and tidies the labels of the rest.
void check_boxes(ListFile& list);

}  // namespace haarrier
