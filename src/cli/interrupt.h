#pragma once
#include <csignal>

namespace haarrier::cli {

/// While it lives, a first Ctrl-C is only recorded. A second ends the program, as usual.
class DeferredInterrupt {
 public:
  /// The exit status of a command that was interrupted.
  static constexpr int kStatus = 128 + SIGINT;

  DeferredInterrupt();
  ~DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;

  static bool has_come();

 private:
  struct sigaction before_ {};
};

}  // namespace haarrier::cli
