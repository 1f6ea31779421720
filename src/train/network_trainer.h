#pragma once
#include <span>
#include <vector>

#include "base/random.h"
#include "base/workers.h"
#include "haarrier/extras.h"

namespace haarrier {

/// Inputs, each with the outputs wanted for them.
struct Examples {
  size_t inputs = 0;
  size_t outputs = 0;
  std::vector<uint8_t> values;  ///< Example after example.
  std::vector<float> targets;

  size_t size() const { return targets.size() / outputs; }
  void add(const uint8_t* input, std::span<const float> target) {
    values.insert(values.end(), input, input + inputs);
    targets.insert(targets.end(), target.begin(), target.end());
  }
};

struct NetworkOptions {
  bool gives_log_odds = false;  ///< Its one target is 0 or 1. Otherwise targets are fitted as they are.
  int members = 2;              ///< Small networks that are trained apart and then averaged.
  size_t steps = 0;             ///< For each.
  Workers workers;
};

/// Stochastic gradient descent, in an order of operations that no instruction set changes.
Network train_network(std::span<const Examples> parts, const NetworkOptions& options, Random random);

}  // namespace haarrier
