#pragma once
#include <optional>
#include <string>

#include "haarrier/extras.h"

namespace haarrier {

/// What is wrong with the extras of a cascade with this window , if anything.
std::optional<std::string> find_fault(const Extras& extras, Size window, int most_soft_stages);

}  // namespace haarrier
