#include "io/video/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "haarrier/error.h"
#include "io/text.h"

namespace haarrier {
namespace {

[[noreturn]] void fail_to_start(const std::string& program, int code) {
  if (code == ENOENT) {
    throw Error("", fmt::format("video needs the program {}, which is not on the PATH", program),
                "install ffmpeg; on Debian or Ubuntu: sudo apt-get install ffmpeg");
  }
  throw Error("", fmt::format("cannot start {}: {}", program, std::generic_category().message(code)),
              "check its installation, and the limits on processes and open files");
}

}  // namespace

Pipe::Pipe() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_to_start("ffmpeg", errno);
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

Child::Child(const std::vector<std::string>& words, int input, int output, int errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int stream = 0;
  for (const int source : {input, output, errors}) {
    source < 0 ? posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
               : posix_spawn_file_actions_adddup2(&actions, source, stream);
    ++stream;
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> settings;
  std::vector<char*> arguments;
  for (const std::string& word : words) {
    const bool is_setting = arguments.empty() && word.find('=') != std::string::npos;
    (is_setting ? settings : arguments).push_back(const_cast<char*>(word.c_str()));
  }
  for (char** setting = environ; *setting; ++setting) settings.push_back(*setting);
  settings.push_back(nullptr);
  arguments.push_back(nullptr);
  const int failure =
      posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), settings.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) fail_to_start(arguments[0], failure);
}

Child::~Child() {
  if (!status_) kill(-id_, SIGKILL);
  wait();
}

int Child::wait() {
  if (status_) return *status_;
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  return status_.emplace(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

Consumer::Consumer(const std::vector<std::string>& words) : errors_(std::tmpfile()) {
  Pipe pipe;
  input_ = std::move(pipe.writing);
  child_.emplace(words, pipe.reading.number(), -1, errors_ ? fileno(errors_.get()) : -1);
}

bool Consumer::send(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

std::optional<std::string> Consumer::finish() {
  shutdown(input_.number(), SHUT_WR);
  const int status = child_->wait();
  std::string said(300, '\0');
  said.resize(errors_ ? std::max<ssize_t>(0, pread(fileno(errors_.get()), said.data(), said.size(), 0)) : 0);
  // Some versions end with status 0 though they could not complete the file.
  if (status == 0 && !mentions(said, "Error ")) return {};
  return said.empty() ? fmt::format("it ended with status {}", status)
                      : std::string(trim(split_lines(said)[0]));
}

}  // namespace haarrier
