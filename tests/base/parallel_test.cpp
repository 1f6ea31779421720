#include "base/parallel.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace haarrier {
namespace {

// Returns only if two threads really run at once.
void meet_on_two_threads() {
  std::atomic<int> arrived = 0;
  parallel_for(2, 2, [&](size_t) {
    for (++arrived; arrived < 2;) std::this_thread::yield();
  });
}

TEST(ParallelFor, RunsEachIndexOnceWhenNestedAndCalledFromManyThreads) {
  std::vector<int> runs(3 * 20 * 50);
  std::vector<std::thread> callers;
  callers.reserve(3);
  for (size_t caller = 0; caller < 3; ++caller) {
    callers.emplace_back([&, caller] {
      parallel_for(20, 3, [&](size_t i) {
        parallel_for(50, 2, [&](size_t j) { ++runs[(caller * 20 + i) * 50 + j]; });
      });
    });
  }
  for (std::thread& caller : callers) caller.join();
  EXPECT_THAT(runs, testing::Each(1));
}

TEST(ParallelFor, RethrowsTheFirstFailure) {
  const auto fail_from_seven = [](size_t i) {
    if (i >= 7) throw std::runtime_error(std::to_string(i));
  };
  EXPECT_THAT([&] { parallel_for(100, 4, fail_from_seven); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("7")));
}

TEST(ParallelFor, HasWorkersInAForkedChild) {
  meet_on_two_threads();
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    meet_on_two_threads();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace haarrier
