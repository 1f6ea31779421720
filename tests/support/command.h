#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace haarrier::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

struct CommandResult {
  int status = 0;  ///< The exit status, or minus the signal that ended it.
  std::string out;
  std::string err;
};

/// Runs a program, found on PATH unless its name has a slash, in `folder`. No shell is involved.
CommandResult run_command(const std::vector<std::string>& words, const std::filesystem::path& folder = ".");

}  // namespace haarrier::test
