#pragma once
#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace haarrier {

/// Neither end is inherited by children. It is a pair of sockets, which unlike a true pipe can be written
/// without the risk of SIGPIPE.
struct Pipe {
  Pipe();
  Descriptor reading;
  Descriptor writing;
};

/// ffmpeg or ffplay, started without a shell. Its own process group keeps Ctrl-C from it, so that its owner
/// decides how it ends. It is killed with this object, if it still runs.
class Child {
 public:
  /// Words such as NAME=value before the program's name add to its environment.
  /// The three standard streams are descriptors, or -1 for /dev/null.
  Child(const std::vector<std::string>& words, int input, int output, int errors);
  Child(const Child&) = delete;
  ~Child();

  /// Waits for its end. The exit status, or 128 and the signal.
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// A child that reads what we write.
class Consumer {
 public:
  explicit Consumer(const std::vector<std::string>& words);

  /// False if it no longer listens.
  bool send(std::span<const uint8_t> bytes);
  /// Ends its input and waits for it. If it failed, returns what it said.
  std::optional<std::string> finish();

 private:
  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<FILE, Close> errors_;  // A file needs no draining.
  Descriptor input_;
  std::optional<Child> child_;
};

}  // namespace haarrier
