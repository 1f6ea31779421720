#include "train/logistic_fit.h"

#include <algorithm>
#include <cmath>

namespace haarrier {
namespace {

// Gauss-Jordan elimination; a positive definite matrix needs no pivoting.
Triple solve(std::array<Triple, 3> matrix, Triple right) {
  for (size_t pivot = 0; pivot < 3; ++pivot) {
    for (size_t row = 0; row < 3; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (size_t column = 0; column < 3; ++column) matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  return {right[0] / matrix[0][0], right[1] / matrix[1][1], right[2] / matrix[2][2]};
}

}  // namespace

// Newton's method, in steps short enough not to overshoot.
Triple fit_logistic(std::span<const Observation> observations, const Triple& prior, const Triple& pull) {
  Triple weights = prior;
  for (int round = 0; round < 200; ++round) {
    Triple gradient{};
    std::array<Triple, 3> curvature{};
    for (size_t i = 0; i < 3; ++i) {
      gradient[i] = pull[i] * (prior[i] - weights[i]);
      curvature[i][i] = pull[i];
    }
    for (const auto& [x, is_true] : observations) {
      const double chance = 1 / (1 + std::exp(-(weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2])));
      for (size_t i = 0; i < 3; ++i) {
        gradient[i] += (is_true - chance) * x[i];
        for (size_t j = 0; j < 3; ++j) curvature[i][j] += chance * (1 - chance) * x[i] * x[j];
      }
    }
    const Triple step = solve(curvature, gradient);
    const double longest = std::max({std::abs(step[0]), std::abs(step[1]), std::abs(step[2])});
    for (size_t i = 0; i < 3; ++i) weights[i] += step[i] / std::max(1.0, 4 * longest);
    if (longest < 1e-9) break;
  }
  return weights;
}

}  // namespace haarrier
