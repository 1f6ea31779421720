#pragma once
#include <string>
#include <string_view>

namespace haarrier {

inline constexpr std::string_view kRepeatedTrees = "repeated";

/// Most of a trained model's XML is stages that start with the trees of the one before. This puts one
/// element, kRepeatedTrees, in the place of each such run, so that it need not be parsed. Line numbers stay
/// as they are.
void shorten_repeated_trees(std::string& xml);

}  // namespace haarrier
