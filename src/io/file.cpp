#include "io/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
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

constexpr std::string_view kDraftStart = ".haarrier-";
constexpr std::string_view kDraftEnd = ".tmp";

// Writing past this limit would end the program with a signal.
bool exceeds_size_limit(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur;
}

/// A new file beside `path`, which either takes its place or is removed. Where the system allows, it has no
/// name until it is whole, so that a kill leaves nothing. Elsewhere it is hidden, and locked while in use.
class Draft {
 public:
  explicit Draft(const fs::path& path) : path_(path), target_(path) {
    std::error_code missing;
    if (fs::path real = fs::canonical(path, missing); !missing) target_ = std::move(real);
    if (!target_.has_filename() || fs::is_directory(target_, missing)) fail_to_write(path, EISDIR);
#ifdef O_TMPFILE
    if (is_folder("/proc/self/fd"))
      file_.number = open(folder().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
#endif
    if (file_.number < 0) {
      take_name([&](const char* name) {
        return file_.number = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      });
    }
    flock(file_.number, LOCK_EX | LOCK_NB);
  }
  ~Draft() {
    if (!name_.empty()) unlink(name_.c_str());
  }

  fs::path folder() const { return target_.has_parent_path() ? target_.parent_path() : "."; }

  void write(std::string_view bytes) const {
    if (exceeds_size_limit(bytes.size())) fail_to_write(path_, EFBIG);
    if (!write_all(file_.number, bytes)) fail_to_write(path_, errno);
  }

  void publish(std::string_view bytes) {
    // Some file systems have no permissions to keep, so a failure here is no fault.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(file_.number, old.st_mode & 0777);
    write(bytes);
    if (fsync(file_.number) != 0) fail_to_write(path_, errno);
    if (name_.empty()) {
      const std::string nameless = fmt::format("/proc/self/fd/{}", file_.number);
      const auto link_as = [&](const char* name) {
        return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
      };
      if (link_as(target_.c_str()) == 0) return;
      take_name(link_as);
    }
    if (rename(name_.c_str(), target_.c_str()) != 0) fail_to_write(path_, errno);
    name_.clear();
  }

 private:
  template <typename Create>
  void take_name(const Create& create) {
    static std::atomic<unsigned> drafts{0};
    while (name_.empty()) {
      fs::path name = folder() / fmt::format("{}{}-{}{}", kDraftStart, getpid(), drafts++, kDraftEnd);
      if (create(name.c_str()) >= 0) {
        name_ = std::move(name);
      } else if (errno != EEXIST) {
        fail_to_write(path_, errno);
      }
    }
  }

  fs::path path_;
  fs::path target_;
  fs::path name_;
  Descriptor file_{-1};
};

// Those that a killed program left. An empty one may be so new that it is not locked yet.
void remove_abandoned_drafts(const fs::path& folder) {
  constexpr time_t kSecondsToLock = 10;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); entry != fs::directory_iterator();
       entry.increment(failure)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kDraftStart) || !name.ends_with(kDraftEnd)) continue;
    const Descriptor file(open(entry->path().c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (fstat(file.number, &status) != 0 || flock(file.number, LOCK_EX | LOCK_NB) != 0) continue;
    if (status.st_size > 0 || time(nullptr) - status.st_mtime > kSecondsToLock) unlink(entry->path().c_str());
  }
}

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
    trial.write("?");  // A full disk still takes an empty file.
    // Once for a run of files in one folder.
    thread_local fs::path tidied;
    if (std::exchange(tidied, trial.folder()) != trial.folder()) remove_abandoned_drafts(tidied);
  } else if (access(path.c_str(), W_OK) != 0) {
    fail_to_write(path, errno);
  }
}

}  // namespace haarrier
