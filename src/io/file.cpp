#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestFile = uint64_t{4} << 30;

[[noreturn]] void fail_to_read(const fs::path& path, int code) {
  if (code == ENOENT) throw Error(path, "no such file", "check the name and the working directory");
  if (code == EISDIR) throw Error(path, "is a folder, not a file", "name a file");
  if (code == EFBIG) throw Error(path, "is larger than the limit of 4 GB", "check that it is the right file");
  throw Error(path, "cannot read: " + std::generic_category().message(code),
              "check the path and its permissions");
}

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
  const char* fix = "choose a place that you may write to";
  if (code == ENOENT) fix = "create its folder first";
  if (code == EISDIR) fix = "name a file, not a folder";
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) fix = "free some space, or write to another disk";
  throw Error(path, "cannot write: " + std::generic_category().message(code), fix);
}

struct Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  ~Descriptor() {
    if (number >= 0) close(number);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number;
};

struct InputFile : Descriptor {
  explicit InputFile(const fs::path& path) : Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status {};
    if (number < 0 || fstat(number, &status) != 0) fail_to_read(path, errno);
    if (S_ISDIR(status.st_mode)) fail_to_read(path, EISDIR);
    if (static_cast<uint64_t>(status.st_size) > kLargestFile) fail_to_read(path, EFBIG);
    size = status.st_size;
  }

  size_t size = 0;  ///< 0 for a pipe.
};

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

/// A hidden file beside `path`, which either takes its place or is removed.
class Draft {
 public:
  explicit Draft(const fs::path& path) : path_(path), target_(path) {
    std::error_code missing;
    if (fs::path real = fs::canonical(path, missing); !missing) target_ = std::move(real);
    if (!target_.has_filename() || fs::is_directory(target_, missing)) fail_to_write(path, EISDIR);
    static std::atomic<unsigned> drafts{0};
    do {
      draft_ = target_.parent_path() / fmt::format(".haarrier-{}-{}.tmp", getpid(), drafts++);
      file_.number = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file_.number < 0 && errno == EEXIST);
    if (file_.number < 0) fail_to_write(path, errno);
  }
  ~Draft() { unlink(draft_.c_str()); }

  void publish(std::string_view bytes) {
    // Some file systems have no permissions to keep, so a failure here is no fault.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(file_.number, old.st_mode & 0777);
    if (!write_all(file_.number, bytes) || fsync(file_.number) != 0 ||
        rename(draft_.c_str(), target_.c_str()) != 0) {
      fail_to_write(path_, errno);
    }
  }

 private:
  fs::path path_;
  fs::path target_;
  fs::path draft_;
  Descriptor file_{-1};
};

bool is_device_or_pipe(const fs::path& path) {
  std::error_code missing;
  return fs::is_other(path, missing);
}

}  // namespace

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

std::string read_file(const fs::path& path) {
  const InputFile file(path);
  std::string bytes(file.size > 0 ? file.size : 4096, '\0');
  size_t filled = 0;
  while (const ssize_t count = read(file.number, bytes.data() + filled, bytes.size() - filled)) {
    if (count < 0 && errno != EINTR) fail_to_read(path, errno);
    if (count > 0) filled += count;
    if (filled == file.size && filled > 0) break;
    if (filled > kLargestFile) fail_to_read(path, EFBIG);
    if (filled == bytes.size()) bytes.resize(2 * filled);
  }
  bytes.resize(filled);
  return bytes;
}

MappedFile::MappedFile(const fs::path& path) {
  const InputFile file(path);
  size_ = file.size;
  if (size_ > 0) data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number, 0);
  if (data_ == MAP_FAILED) fail_to_read(path, errno);
}

MappedFile::~MappedFile() {
  if (data_) munmap(data_, size_);
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (!is_device_or_pipe(path)) return Draft(path).publish(bytes);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (file.number < 0 || !write_all(file.number, bytes)) fail_to_write(path, errno);
}

void check_writable(const fs::path& path) {
  if (!is_device_or_pipe(path)) {
    const Draft trial(path);
  } else if (access(path.c_str(), W_OK) != 0) {
    fail_to_write(path, errno);
  }
}

}  // namespace haarrier
