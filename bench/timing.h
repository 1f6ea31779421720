#pragma once
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>

namespace haarrier::bench {

enum class Clock {
  thread = CLOCK_THREAD_CPUTIME_ID,
  wall = CLOCK_MONOTONIC,
  with_children =
      CLOCK_PROCESS_CPUTIME_ID,  ///< The CPU time of this process and of those that it waited for.
};

inline double now(Clock clock) {
  timespec time{};
  clock_gettime(static_cast<clockid_t>(clock), &time);
  rusage children{};
  if (clock == Clock::with_children) getrusage(RUSAGE_CHILDREN, &children);
  return time.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec + 1e-9 * time.tv_nsec +
         1e-6 * (children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}

inline double seconds_of(Clock clock, const std::function<void()>& work) {
  const double start = now(clock);
  work();
  return now(clock) - start;
}

struct Times {
  double baseline = 0;
  double ours = 0;

  double ratio() const { return baseline / ours; }
  Times& operator+=(const Times& other) { return *this = {baseline + other.baseline, ours + other.ours}; }
};

/// Runs the two by turns, so that a busy machine slows both alike, and keeps the best time of each.
inline Times race(Clock clock, int rounds, const std::function<void()>& baseline,
                  const std::function<void()>& ours) {
  Times best{INFINITY, INFINITY};
  for (int round = 0; round < rounds; ++round) {
    best.baseline = std::min(best.baseline, seconds_of(clock, baseline));
    best.ours = std::min(best.ours, seconds_of(clock, ours));
  }
  return best;
}

}  // namespace haarrier::bench
