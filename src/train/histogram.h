#pragma once
#include <span>

#include "train/sample_table.h"

namespace haarrier {

/// Samples' weights, as whole numbers so that sums do not depend on their order. Together they fit 31 bits.
using Weight = uint32_t;

/// The weight of each class on one side of a split.
struct Mass {
  double positive = 0;
  double negative = 0;

  double total() const { return positive + negative; }
  /// The least-squares fit of the labels 1 and -1.
  double mean() const { return total() > 0 ? (positive - negative) / total() : 0; }
  /// How much of the squared error that fit removes.
  double merit() const { return (positive - negative) * mean(); }
};

/// What a split should leave little of.
enum class Impurity {
  squared_error,  ///< Which ranks splits as the Gini index does.
  misclassified,
  entropy,  ///< Estimates use the squared error, which ranks nearly alike and needs no logarithms.
};

/// How much less impure one side is than if its weight were shared evenly by the classes.
double merit_of(const Mass& mass, Impurity impurity);

/// The best way found to split on one feature.
struct Cut {
  double merit = 0;  ///< Of the two sides together; 0 if the feature cannot split the samples.
  float threshold = 0;
  std::array<uint32_t, 8> left_codes{};

  /// `value` is a sample's, from feature_values.
  bool sends_left(FeatureKind kind, float value) const {
    if (kind != FeatureKind::lbp) return value < threshold;
    const auto code = static_cast<int>(value);
    return (left_codes[code / 32] >> code % 32 & 1) != 0;
  }
};

/// Sorts the table's samples into bins by a feature's value, and tries a cut after each. `weights` has one
/// for each sample. For LBP the cut is the best of all sets of codes.
Cut find_cut(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
             std::span<const Weight> weights, Impurity impurity = Impurity::squared_error);

/// About the merit of each feature's cut, from far fewer bins.
void estimate_merits(FeatureKind kind, std::span<const FlatSplit> features, const SampleTable& table,
                     std::span<const Weight> weights, Impurity impurity, std::span<double> merits);

}  // namespace haarrier
