#pragma once
#include <filesystem>
#include <set>

namespace haarrier {

/// The files that a job reads, so that it never writes over one, by whatever name or link.
class InputGuard {
 public:
  void add(const std::filesystem::path& input);
  bool contains(const std::filesystem::path& path) const;
  /// Throws Error if `output` is one of them.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<std::pair<uint64_t, uint64_t>> files_;
};

}  // namespace haarrier
