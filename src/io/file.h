#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "haarrier/error.h"

namespace haarrier {

/// Both follow links, and are false for a path that cannot be examined.
bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// The whole of a file or pipe.
std::string read_file(const std::filesystem::path& path);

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

/// Replaces the file whole or not at all. A link is followed; a device or pipe is written directly.
void write_file(const std::filesystem::path& path, std::string_view bytes);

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
