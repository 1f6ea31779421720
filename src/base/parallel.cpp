#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace haarrier {
namespace {

// Waking a sleeping thread takes longer than many loops run, so threads poll for a moment first.
template <typename Condition>
void poll_briefly(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

// One parallel loop. It lives on its caller's stack.
struct Loop {
  size_t count;
  void (*call)(const void*, size_t);
  const void* body;
  int vacancies;
  std::atomic<size_t> next{0};
  std::atomic<int> helpers{0};
  std::mutex failure_mutex;
  std::exception_ptr failure;
  size_t failed_index = 0;

  void work() {
    for (size_t i = next++; i < count; i = next++) {
      try {
        call(body, i);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (failure && failed_index < i) return;
        failure = std::current_exception();
        failed_index = i;
      }
    }
  }
};

class Pool {
 public:
  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    for (; workers_ < loop.vacancies; ++workers_) std::thread([this] { serve(); }).detach();
    open_.push_back(&loop);
    ++posted_;
    lock.unlock();
    work_posted_.notify_all();

    loop.work();

    lock.lock();
    std::erase(open_, &loop);
    lock.unlock();
    const auto finished = [&] { return loop.helpers == 0; };
    poll_briefly(finished);
    lock.lock();
    helper_left_.wait(lock, finished);
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      if (open_.empty()) {
        const size_t seen = posted_;
        lock.unlock();
        poll_briefly([&] { return posted_ != seen; });
        lock.lock();
        work_posted_.wait(lock, [&] { return posted_ != seen; });
        continue;
      }
      Loop& loop = *open_.back();
      if (--loop.vacancies == 0) open_.pop_back();
      ++loop.helpers;
      lock.unlock();
      loop.work();
      lock.lock();
      std::erase(open_, &loop);
      --loop.helpers;
      helper_left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable work_posted_;
  std::condition_variable helper_left_;
  std::vector<Loop*> open_;
  std::atomic<size_t> posted_{0};
  int workers_ = 0;
};

// Never destroyed, as its threads outlive main. They do not survive a fork, so a child starts afresh.
Pool& pool() {
  static Pool* current = [] {
    pthread_atfork(nullptr, nullptr, [] { current = new Pool; });
    return new Pool;
  }();
  return *current;
}

int usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

int thread_count(int threads) {
  static const int cores = usable_cores();
  return threads > 0 ? threads : cores;
}

void detail::run_parallel(size_t count, int threads, void (*call)(const void*, size_t), const void* body) {
  const int team = static_cast<int>(std::min<size_t>(count, thread_count(threads)));
  Loop loop{count, call, body, team - 1};
  if (team > 1) {
    pool().run(loop);
  } else {
    loop.work();
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace haarrier
