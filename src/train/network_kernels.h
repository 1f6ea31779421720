#pragma once
#include <cstddef>

namespace haarrier {

/// The units of a network in training, which are worked on side by side.
inline constexpr size_t kMemberUnits = 16;

/// sums[unit] = the total of inputs[i] * weights[i][unit], for a `count` that is a multiple of 4.
void weigh_inputs(const float* inputs, size_t count, const float* weights, float* sums);

/// weights[i][unit] = weights[i][unit] * decay + inputs[i] * changes[unit]
void adjust_weights(const float* inputs, size_t count, const float* changes, float decay, float* weights);

}  // namespace haarrier
