#pragma once
#include "haarrier/annotations.h"
#include "io/lists/list_file.h"

namespace haarrier {

/// Checks the header of each entry's image and its boxes, and merges the entries of one image. What has a
/// problem is left out, and the problems are listed in the entries' order.
Annotations check_entries(ListFile list);

}  // namespace haarrier
