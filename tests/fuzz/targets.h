#pragma once
#include <span>
#include <string_view>

namespace haarrier::test {

/// Gives bytes to one of the parsers, and uses what loads. It returns whether they did. Anything but an Error
/// that escapes the library is a fault, as is a broken promise, for which it throws std::logic_error.
struct FuzzTarget {
  std::string_view name;  ///< Also of its folder in inputs/.
  bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace haarrier::test
