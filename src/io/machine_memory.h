#pragma once
#include <algorithm>
#include <filesystem>

namespace haarrier {

inline constexpr double kMegabyte = 1 << 20;

/// In bytes.
struct MachineMemory {
  double limit = 0;  ///< The least of the machine's, the container's and the process's own.
  double free = 0;   ///< What other programs leave of the machine's just now.

  /// For a job whose user names no amount.
  double default_budget() const { return std::min(limit / 2, free * 3 / 4); }
};

/// `root` is the folder that holds proc and sys.
MachineMemory machine_memory(const std::filesystem::path& root = "/");

/// Has the allocator hand back what is freed, which it would otherwise keep for blocks of like sizes.
void return_free_memory();

}  // namespace haarrier
