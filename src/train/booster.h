#pragma once
#include "train/split_search.h"

namespace haarrier {

struct BoostOptions {
  int depth = 1;
  double learning_rate = 1;  ///< Leaves are shrunk by this. Less learns more slowly and overfits less.
  SearchEffort search;
  int threads = 0;
};

/// Gentle AdaBoost: adds trees that push the positives' sums up and the negatives' down.
class Booster {
 public:
  Booster(const FeatureSpace& space, const BoostOptions& options);

  /// Goes on from the samples' sums, with half of the weight on each class.
  void reset(const Patches& positives, const Patches& negatives);

  /// Fits one more tree and adds it to the sums. Its features are appended to `features`. Empty if nothing
  /// tells the samples apart.
  std::optional<Tree> add_tree(Random& random, std::vector<Feature>& features);

  /// To the bit as the detector has them.
  std::span<const double> positive_sums() const { return std::span(sums_).first(samples_.positives()); }
  std::span<const double> negative_sums() const { return std::span(sums_).subspan(samples_.positives()); }

  /// See SplitSearch::work.
  double work() const { return search_.work() + encoding_work_; }

 private:
  using Members = std::vector<uint32_t>;

  Mass mass_of(const Members& members) const;
  std::optional<FoundSplit> find_split(const Members& members, Random& random);
  std::array<Members, 2> divide(const Members& members, const FoundSplit& split);
  float settle_leaf(const Members& members);

  const FeatureSpace& space_;
  BoostOptions options_;
  SplitSearch search_;
  EncodedSamples samples_;
  SampleTable table_;
  Members everyone_;
  std::vector<double> sums_;
  std::vector<double> weights_;
  Buffer<float> values_;
  double encoding_work_ = 0;
};

}  // namespace haarrier
