#include "cli/signals.h"

#include <atomic>
#include <chrono>

namespace haarrier::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Wrappers such as `timeout` pass on a signal that has already reached the program itself.
constexpr std::chrono::milliseconds kEcho(250);

std::atomic<int> last_signal;
std::atomic<Clock::time_point> first_time;

void note(int signal) { last_signal = signal; }

void note_or_end(int signal) {
  note(signal);
  const Clock::time_point now = Clock::now();
  Clock::time_point first;
  if (!first_time.compare_exchange_strong(first, now) && now - first >= kEcho) DeferredSignals::deliver();
}

}  // namespace

DeferredSignals::DeferredSignals(std::initializer_list<int> signals, Second second) {
  last_signal = 0;
  first_time = Clock::time_point();
  struct sigaction action {};
  action.sa_handler = second == Second::waits ? note : note_or_end;
  action.sa_flags = SA_RESTART;
  for (const int signal : signals) {
    sigaction(signal, nullptr, &before_[signal]);
    const bool is_under_nohup = signal == SIGHUP && before_[signal].sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
}

int DeferredSignals::caught() { return last_signal; }

void DeferredSignals::deliver() {
  std::signal(last_signal, SIG_DFL);
  std::raise(last_signal);
}

}  // namespace haarrier::cli
