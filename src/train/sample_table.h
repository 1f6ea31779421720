#pragma once
#include <span>

#include "base/buffer.h"
#include "samples/patches.h"
#include "train/feature_space.h"

namespace haarrier {

/// Samples' integral images, one after another. Positives come first.
class EncodedSamples {
 public:
  void assign(const FeatureSpace& space, const Patches& positives, const Patches& negatives, int threads);

  size_t size() const { return gains_.size(); }
  size_t positives() const { return positives_; }
  int entry_count() const { return entry_count_; }
  const uint32_t* entries() const { return entries_.data(); }
  float gain(size_t sample) const { return gains_[sample]; }

 private:
  size_t positives_ = 0;
  int entry_count_ = 0;
  Buffer<uint32_t> entries_;
  std::vector<float> gains_;
};

/// Some of them the other way round: a row for each entry and a column for each sample, so that a feature's
/// value on all of them is a sum of a few rows.
class SampleTable {
 public:
  /// `chosen` must be in rising order.
  void assign(const EncodedSamples& samples, std::span<const uint32_t> chosen, int threads);

  size_t size() const { return size_; }
  size_t positives() const { return positives_; }
  /// Rows are padded to whole vectors with copies of the last sample.
  const uint32_t* row(int entry) const { return &entries_[entry * stride_]; }
  const float* gains() const { return gains_.data(); }

 private:
  size_t size_ = 0;
  size_t positives_ = 0;
  size_t stride_ = 0;
  Buffer<uint32_t> entries_;
  Buffer<float> gains_;
};

}  // namespace haarrier
