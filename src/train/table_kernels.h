#pragma once
#include "train/sample_table.h"

namespace haarrier {

inline constexpr size_t kTableColumnsAtOnce = 16;

/// Copies `count` entries, rounded up to 4, from each of kTableColumnsAtOnce `starts` down a column of `out`.
void copy_to_columns(const uint32_t* entries, const size_t* starts, int count, uint32_t* out, size_t stride);

struct ValueRange {
  float low;
  float high;
};

/// A feature's value, or LBP code, on each sample, to the bit as the detector has it. `values` needs a
/// vector's slack.
ValueRange feature_values(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
                          float* values);

/// `(value - low) * scale`, rounded down. Both arrays need a vector's slack.
void bin_values(const float* values, size_t count, float low, float scale, uint16_t* bins);

/// The squared error that a cut after each of `count` bins removes, or 0 if it leaves a side empty. `lefts`
/// has the positives' and the negatives' weight up to each bin, by turns. `count` is a multiple of 8. Returns
/// the largest.
double squared_merits(const int32_t* lefts, size_t count, double* merits);

}  // namespace haarrier
