// Reading files. draft.cpp writes them.
#include "io/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/descriptor.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_read(const fs::path& path, int code) {
  if (code == ENOENT) throw Error(path, "no such file", "check the name and the working directory");
  if (code == EISDIR) throw Error(path, "is a folder, not a file", "name a file");
  throw Error(path, "cannot read: " + std::generic_category().message(code),
              "check the path and its permissions");
}

struct InputFile : Descriptor {
  InputFile(const fs::path& path, const SizeLimit& limit)
      : Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status {};
    if (number() < 0 || fstat(number(), &status) != 0) fail_to_read(path, errno);
    if (S_ISDIR(status.st_mode)) fail_to_read(path, EISDIR);
    limit.check(status.st_size, path.native());
    size = status.st_size;
  }

  size_t size = 0;  ///< 0 for a pipe.
};

}  // namespace

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

void SizeLimit::check(uint64_t size, const std::string& file) const {
  if (size > bytes) throw Error(file, std::string("is larger than the limit of ") + spelt, fix);
}

std::string read_file(const fs::path& path, const SizeLimit& limit) {
  const InputFile file(path, limit);
  std::string bytes(file.size > 0 ? file.size : 4096, '\0');
  size_t filled = 0;
  while (const ssize_t count = read(file.number(), bytes.data() + filled, bytes.size() - filled)) {
    if (count < 0 && errno != EINTR) fail_to_read(path, errno);
    if (count > 0) filled += count;
    if (filled == file.size && filled > 0) break;
    limit.check(filled, path.native());
    if (filled == bytes.size()) bytes.resize(2 * filled);
  }
  bytes.resize(filled);
  return bytes;
}

std::string_view read_start(const std::string& path, std::span<char> buffer) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const ssize_t count = file ? pread(file.number(), buffer.data(), buffer.size(), 0) : 0;
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

MappedFile::MappedFile(const fs::path& path) {
  const InputFile file(path, {});
  size_ = file.size;
  if (size_ > 0) data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (data_ == MAP_FAILED) fail_to_read(path, errno);
}

MappedFile::~MappedFile() {
  if (data_) munmap(data_, size_);
}

}  // namespace haarrier
