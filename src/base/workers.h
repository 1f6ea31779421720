#pragma once
#include <functional>

#include "base/parallel.h"

namespace haarrier {

/// The threads of a long job, and its sign of life.
struct Workers {
  int threads = 0;
  /// Called before each piece of work, on the thread that does it. It may throw, to end the job.
  std::function<void()> beat = [] {};

  template <typename Body>
  void for_each(size_t count, const Body& body) const {
    beat();
    parallel_for(count, threads, [&](size_t i) {
      beat();
      body(i);
    });
  }
};

}  // namespace haarrier
