#pragma once
#include <csignal>
#include <map>

namespace haarrier::cli {

/// While it lives, these signals are only noted. One at a time may live.
class DeferredSignals {
 public:
  enum class Second { waits, ends_the_program };

  DeferredSignals(std::initializer_list<int> signals, Second second);
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  /// The last that came, or 0.
  static int caught();
  /// Lets that signal end the program.
  static void deliver();

 private:
  std::map<int, struct sigaction> before_;
};

}  // namespace haarrier::cli
