#pragma once
#include <filesystem>

#include "haarrier/cascade.h"

namespace haarrier {

/// Adds the stages from `first` on to haartraining's directory, which holds those before. A leftover file of
/// the stage after them is set aside, so that two runs never load as one.
void write_new_stages(const Cascade& cascade, size_t first, const std::filesystem::path& folder);

}  // namespace haarrier
