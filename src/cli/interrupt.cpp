#include "cli/interrupt.h"

#include <atomic>
#include <chrono>

namespace haarrier::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Wrappers such as `timeout` pass on a signal that has already reached the program itself.
constexpr std::chrono::milliseconds kEcho(250);

std::atomic<Clock::time_point> first_interrupt;

void on_interrupt(int /*signal*/) {
  const Clock::time_point now = Clock::now();
  Clock::time_point first;
  if (first_interrupt.compare_exchange_strong(first, now) || now - first < kEcho) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() {
  first_interrupt = Clock::time_point();
  struct sigaction action {};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &before_);
}

DeferredInterrupt::~DeferredInterrupt() { sigaction(SIGINT, &before_, nullptr); }

bool DeferredInterrupt::has_come() { return first_interrupt.load() != Clock::time_point(); }

}  // namespace haarrier::cli
