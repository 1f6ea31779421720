#include "io/machine_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace haarrier {
namespace {

namespace fs = std::filesystem;

// The number that a file starts with. A group without a limit has the word "max" there.
double limit_in(const fs::path& file) {
  double bytes = 0;
  return std::ifstream(file) >> bytes ? bytes : INFINITY;
}

// From a line such as "MemAvailable:  1024 kB".
double bytes_named(std::string_view name, const fs::path& file, double otherwise) {
  std::ifstream lines(file);
  for (std::string word; lines >> word;) {
    if (double kilobytes = 0; word == name && lines >> kilobytes) return 1024 * kilobytes;
  }
  return otherwise;
}

// Every control group above this process's own limits it too. A container sees its own as the topmost.
double container_limit(const fs::path& root) {
  double least = INFINITY;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        least = std::min(least, limit_in(root / "sys/fs/cgroup" / controllers / group / name));
      if (group.empty()) break;
    }
  }
  return least;
}

// As `ulimit` sets it, less what is in use.
double process_limit(const fs::path& root) {
  double least = INFINITY;
  for (const auto& [resource, name] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    least = std::min(least,
                     static_cast<double>(limit.rlim_cur) - bytes_named(name, root / "proc/self/status", 0));
  }
  return least;
}

}  // namespace

MachineMemory machine_memory(const fs::path& root) {
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return {std::min({installed, container_limit(root), process_limit(root)}),
          bytes_named("MemAvailable:", root / "proc/meminfo", installed)};
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace haarrier
