#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "haarrier/geometry.h"

namespace haarrier {

/// A detection's score is the logistic function of
/// `slope * log(evidence) + refiner_weight * (the refiner's opinion) + offset`,
/// where its evidence is the number of its windows, each counted more for passing clearly.
struct Scoring {
  double slope = 1;
  double offset = 0;
  double min_score = 0;  ///< Detections that score less are dropped by default.
  double refiner_weight = 0;
  bool operator==(const Scoring&) const = default;
};

/// A neural network with one layer of rectified units.
struct Network {
  std::vector<int8_t> weights;  ///< For each unit, one for each input.
  float weight_scale = 1;       ///< What those are multiplied by.
  std::vector<float> biases;    ///< One for each unit.
  std::vector<float> outputs;   ///< For each output, a weight for each unit and then a bias.
  bool operator==(const Network&) const = default;
};

/// Takes a closer look at the few boxes that the cascade finds, by their histograms of gradients.
struct Refiner {
  static constexpr int kInputsPerCell = 32;

  Size cells;           ///< The grid of histograms.
  int cell_pixels = 8;  ///< A cell's side, to which the image is scaled. It is even.
  double context = 0;   ///< The grid is larger than the box by this share; smaller if it is negative.
  Network judge;        ///< Gives the log-odds that the box frames an object.
  /// Gives how far to move the box, as shares of its width and height, then how much to grow those.
  std::optional<Network> fitter;
  bool operator==(const Refiner&) const = default;
};

/// What training adds to a cascade. Only Grouping::score uses it, and OpenCV passes over it.
struct Extras {
  Scoring scoring;
  double first_scale = 1;  ///< Below 1, the image is also enlarged, to find objects smaller than the window.
  int margin = 0;          ///< Windows may overhang the image by this many of their pixels.
  std::optional<Refiner> refiner;
  /// The last stages are there for OpenCV, and the refiner, which misses less, decides in their place. So
  /// many are ignored, and so many before those are soft: they reject nothing, and their sum only weighs a
  /// window.
  int soft_stages = 0;
  int ignored_stages = 0;
  bool operator==(const Extras&) const = default;
};

}  // namespace haarrier
