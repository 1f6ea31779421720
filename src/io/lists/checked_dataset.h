#pragma once
#include <filesystem>
#include <vector>

#include "haarrier/dataset.h"
#include "io/lists/list_file.h"

namespace haarrier {

/// Finds each entry's image, checks its header and its boxes, and merges entries of the same image.
/// Throws one Error with every problem, in the list's order.
Dataset checked_dataset(ListFile list);

Dataset read_info_dataset(const std::filesystem::path& path);

/// The same for files that need no finding and have no boxes.
Dataset checked_dataset(const std::vector<std::filesystem::path>& files);

}  // namespace haarrier
