#pragma once
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "haarrier/error.h"

namespace haarrier {

/// Both follow links, and are false for a path that cannot be examined.
bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// The most that a kind of file may hold.
struct SizeLimit {
  uint64_t bytes = uint64_t{4} << 30;
  const char* spelt = "4 GB";
  const char* fix = "check that it is the right file";

  /// Throws Error if `size` is above it.
  void check(uint64_t size, const std::string& file) const;
};

/// The whole of a file or pipe. A file above the limit is refused unread.
std::string read_file(const std::filesystem::path& path, const SizeLimit& limit = {});

/// As much of a regular file's start as fits `buffer`; empty if it cannot be read.
std::string_view read_start(const std::string& path, std::span<char> buffer);

/// A file's bytes, of which only those looked at are read from the disk.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

/// When to wait for the disk, so that a power cut cannot leave a part of the file under its name.
enum class Flush {
  always,
  if_replacing,  ///< For what is easily made again. The file that was there is still never lost.
};

/// Replaces the file whole or not at all. A link is followed; a device or pipe is written directly.
void write_file(const std::filesystem::path& path, std::string_view bytes, Flush flush = Flush::always);

/// Throws now, before any long work, if write_file could not create `path`. Leaves nothing behind, and
/// clears the folder of any temporary files that a killed writer left.
void check_writable(const std::filesystem::path& path);

/// Calls `work`, and names `file` in those of its problems that have no place yet.
template <typename Work>
auto naming_file(std::string_view file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    std::vector<Problem> problems = error.problems();
    for (Problem& problem : problems) {
      if (problem.where.empty()) problem.where = file;
    }
    throw Error(std::move(problems));
  }
}

}  // namespace haarrier
