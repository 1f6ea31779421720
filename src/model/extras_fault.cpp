#include "model/extras_fault.h"

#include <cmath>

namespace haarrier {
namespace {

constexpr double kLeastFirstScale = 0.1;
constexpr int kMostCells = 1024;

bool are_finite(const std::vector<float>& values) {
  return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

bool is_sound(const Network& network, size_t inputs, size_t outputs) {
  const size_t units = network.biases.size();
  return units > 0 && network.weights.size() == units * inputs &&
         network.outputs.size() == outputs * (units + 1) && std::isfinite(network.weight_scale) &&
         are_finite(network.biases) && are_finite(network.outputs);
}

bool is_sound(const Refiner& refiner) {
  const auto [columns, rows] = refiner.cells;
  if (std::min(columns, rows) < 1 || int64_t{columns} * rows > kMostCells) return false;
  if (refiner.cell_pixels < 2 || refiner.cell_pixels > 16 || refiner.cell_pixels % 2 != 0) return false;
  const size_t inputs = columns * rows * Refiner::kInputsPerCell;
  return refiner.context >= -0.5 && refiner.context <= 2 && is_sound(refiner.judge, inputs, 1) &&
         (!refiner.fitter || is_sound(*refiner.fitter, inputs, 4));
}

}  // namespace

std::optional<std::string> find_fault(const Extras& extras, Size window, int most_soft_stages) {
  const Scoring& scoring = extras.scoring;
  for (const double value : {scoring.slope, scoring.offset, scoring.min_score, scoring.refiner_weight}) {
    if (!std::isfinite(value)) return "the scoring holds a value that is not a finite number";
  }
  if (!(extras.first_scale >= kLeastFirstScale && extras.first_scale <= 1))
    return "the first scale is not from 0.1 to 1";
  if (extras.margin < 0 || extras.margin > std::min(window.width, window.height) / 2)
    return "the margin is not from 0 to half of the window";
  if (std::min(extras.soft_stages, extras.ignored_stages) < 0 ||
      extras.soft_stages > most_soft_stages - extras.ignored_stages)
    return "the number of soft and ignored stages does not fit the cascade";
  if (extras.refiner && !is_sound(*extras.refiner))
    return "the refiner's sizes do not agree, or a number in it is out of range";
  return std::nullopt;
}

}  // namespace haarrier
