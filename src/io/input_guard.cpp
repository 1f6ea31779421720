#include "io/input_guard.h"

#include <sys/stat.h>

#include <optional>

#include "haarrier/error.h"

namespace haarrier {
namespace {

std::optional<std::pair<uint64_t, uint64_t>> identity(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {{status.st_dev, status.st_ino}};
}

}  // namespace

void InputGuard::add(const std::filesystem::path& input) {
  if (const auto file = identity(input)) files_.insert(*file);
}

bool InputGuard::contains(const std::filesystem::path& path) const {
  const auto file = identity(path);
  return file && files_.contains(*file);
}

void InputGuard::check(const std::filesystem::path& output) const {
  if (contains(output)) {
    throw Error(output, "this is one of the inputs, and writing here would destroy it",
                "choose another place for the output");
  }
}

}  // namespace haarrier
