#pragma once
#include <string>
#include <string_view>

namespace haarrier {

/// What the spellings of a name on different computers have in common: A to Z in lower case, and accents
/// apart from their letters, as macOS stores them.
std::string folded_name(std::string_view name);

}  // namespace haarrier
