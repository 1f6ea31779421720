#pragma once
#include <vector>

#include "base/parallel.h"
#include "haarrier/error.h"

namespace haarrier {

/// A parallel_for that goes on after an Error, and then throws one with all of their problems, in order.
template <typename Body>
void parallel_check_all(size_t count, int threads, const Body& body) {
  std::vector<std::vector<Problem>> found(count);
  parallel_for(count, threads, [&](size_t i) {
    try {
      body(i);
    } catch (const Error& error) {
      found[i] = error.problems();
    }
  });
  std::vector<Problem> problems;
  for (const std::vector<Problem>& some : found) problems.insert(problems.end(), some.begin(), some.end());
  if (!problems.empty()) throw Error(std::move(problems));
}

}  // namespace haarrier
