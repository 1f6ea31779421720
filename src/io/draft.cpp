#include "io/draft.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <system_error>

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftStart = ".haarrier-";
constexpr std::string_view kDraftEnd = ".tmp";

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
  const char* fix = "choose a place that you may write to";
  if (code == ENOENT) fix = "create its folder first";
  if (code == EISDIR) fix = "name a file, not a folder";
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) fix = "free some space, or write to another disk";
  throw Error(path, "cannot write: " + std::generic_category().message(code), fix);
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Writing past this limit would end the program with a signal.
bool exceeds_size_limit(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur;
}

// One byte far past the end: on a Windows share, a lock on the whole file would keep ffmpeg from writing it.
bool lock(const Descriptor& file) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = off_t{1} << 62, .l_len = 1};
  return fcntl(file.number(), F_OFD_SETLK, &range) == 0;
}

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
    if (!file || fstat(file.number(), &status) != 0 || !lock(file)) continue;
    if (status.st_size > 0 || time(nullptr) - status.st_mtime > kSecondsToLock) unlink(entry->path().c_str());
  }
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code missing;
  return fs::is_other(path, missing);
}

}  // namespace

template <typename Create>
void Draft::take_name(const Create& create) {
  static std::atomic<unsigned> drafts{0};
  while (name_.empty()) {
    fs::path name = folder() / fmt::format("{}{}-{}{}", kDraftStart, getpid(), drafts++, kDraftEnd);
    if (create(name.c_str())) {
      name_ = std::move(name);
    } else if (errno != EEXIST) {
      fail_to_write(path_, errno);
    }
  }
}

Draft::Draft(const fs::path& path, bool needs_name) : path_(path), target_(path) {
  std::error_code missing;
  if (fs::is_symlink(path, missing)) {
    if (fs::path real = fs::canonical(path, missing); !missing) target_ = std::move(real);
  }
  struct stat old {};
  if (stat(target_.c_str(), &old) == 0) replaced_mode_ = old.st_mode & 0777;
  if (!target_.has_filename() || S_ISDIR(old.st_mode)) fail_to_write(path, EISDIR);
  target_ = fs::absolute(target_, missing);  // The working directory may change while it is written.
  if (missing) fail_to_write(path, missing.value());
  // What replaces a private file is private from the start.
  const mode_t mode = replaced_mode_.value_or(0666) | S_IRUSR | S_IWUSR;
#ifdef O_TMPFILE
  static const bool kCanLink = is_folder("/proc/self/fd");
  if (kCanLink && !needs_name)
    file_ = Descriptor(open(folder().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
#endif
  if (!file_) {
    take_name([&](const char* name) {
      file_ = Descriptor(open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
      return file_.number() >= 0;
    });
  }
  lock(file_);
}

Draft::~Draft() {
  if (!name_.empty()) unlink(name_.c_str());
}

void Draft::write(std::string_view bytes) const {
  if (exceeds_size_limit(bytes.size())) fail_to_write(path_, EFBIG);
  if (!write_all(file_, bytes)) fail_to_write(path_, errno);
}

void Draft::publish(Flush flush) {
  // Some file systems have no permissions to keep, so a failure here is no fault.
  if (replaced_mode_) fchmod(file_.number(), *replaced_mode_);
  // A network's disk may say that it is full only when a descriptor is closed.
  const int file = file_.number();
  const bool waits = flush == Flush::always || replaced_mode_;
  if ((waits ? fsync(file) : close(fcntl(file, F_DUPFD_CLOEXEC, 0))) != 0) fail_to_write(path_, errno);
  if (name_.empty()) {
    const std::string nameless = fmt::format("/proc/self/fd/{}", file_.number());
    const auto link_as = [&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_.c_str())) return;
    take_name(link_as);
  }
  if (rename(name_.c_str(), target_.c_str()) != 0) fail_to_write(path_, errno);
  name_.clear();
}

void write_file(const fs::path& path, std::string_view bytes, Flush flush) {
  if (is_device_or_pipe(path)) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file || !write_all(file, bytes)) fail_to_write(path, errno);
    return;
  }
  Draft draft(path);
  draft.write(bytes);
  draft.publish(flush);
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
