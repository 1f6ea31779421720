#pragma once
#include <array>
#include <span>

namespace haarrier {

using Triple = std::array<double, 3>;

struct Observation {
  Triple inputs;
  bool is_true;
};

/// The weights under which the logistic function of the weighted inputs best gives the chance of truth.
/// Each is pulled towards `prior` with the strength `pull`, which settles it when observations are few.
Triple fit_logistic(std::span<const Observation> observations, const Triple& prior, const Triple& pull);

}  // namespace haarrier
