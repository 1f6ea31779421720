#pragma once
#include <cstddef>

namespace haarrier {

/// `threads` if it is positive, otherwise the number of cores that this process may use.
int thread_count(int threads);

namespace detail {
void run_parallel(size_t count, int threads, void (*call)(const void*, size_t), const void* body);
}

/// Calls `body(i)` for each i below `count`, started in rising order on up to `threads` threads (0: all
/// cores), the caller's among them. Rethrows the exception of the lowest i that threw.
/// It may be nested, called from many threads at once, and used in a forked child.
template <typename Body>
void parallel_for(size_t count, int threads, const Body& body) {
  detail::run_parallel(
      count, threads, [](const void* erased, size_t i) { (*static_cast<const Body*>(erased))(i); }, &body);
}

}  // namespace haarrier
