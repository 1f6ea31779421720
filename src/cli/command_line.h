#pragma once

namespace haarrier::cli {

/// Runs the `haarrier` command, and returns its exit status: 0 done, 1 bad input or a failed job, 2 a wrong
/// call.
int run(int argc, const char* const* argv);

}  // namespace haarrier::cli
