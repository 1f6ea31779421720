#pragma once
#include "train/split_search.h"

namespace haarrier {

/// How leaves get their values, and samples their weights.
enum class Boosting { gentle, discrete, real, logit };

struct BoostOptions {
  int depth = 1;
  double learning_rate = 1;  ///< Leaves are shrunk by this. Less learns more slowly and overfits less.
  SearchEffort search;
  int threads = 0;
  Boosting type = Boosting::gentle;
  Impurity impurity = Impurity::squared_error;
  int most_splits = 0;  ///< Above 0, a tree has at most this many, and grows where the next helps most.
  /// Splits are chosen on the heaviest samples that hold this share of the weight. Leaves are fitted on all.
  double trim_rate = 1;
  bool balanced = true;  ///< Each class starts with half of the weight; otherwise every sample with the same.
  std::function<void()> beat = [] {};  ///< See Workers.
};

/// AdaBoost: adds trees that push the positives' sums up and the negatives' down.
class Booster {
 public:
  Booster(const FeatureSpace& space, const BoostOptions& options);

  /// Goes on from the samples' sums.
  void reset(const Patches& positives, const Patches& negatives);

  /// Fits one more tree and adds it to the sums. Its features are appended to `features`. Empty if nothing
  /// tells the samples apart.
  std::optional<Tree> add_tree(Random& random, std::vector<Feature>& features,
                               const FeatureFilter& filter = {});

  /// The share of the samples that trimming left for the last tree.
  double active_share() const { return active_share_; }

  /// To the bit as the detector has them.
  std::span<const double> positive_sums() const { return std::span(sums_).first(samples_.positives()); }
  std::span<const double> negative_sums() const { return std::span(sums_).subspan(samples_.positives()); }

  /// See SplitSearch::work.
  double work() const { return search_.work() + encoding_work_; }
  const std::vector<Feature>& shortlist() const { return search_.shortlist(); }
  /// Makes a new booster go on as one would that had these two.
  void resume(double work, std::vector<Feature> shortlist) {
    // Work is counted in halves, so it does not matter to any bit which sum holds it.
    encoding_work_ = work;
    search_.set_shortlist(std::move(shortlist));
  }

 private:
  using Members = std::vector<uint32_t>;

  struct Bud;

  Mass mass_of(const Members& members, double least_weight = 0) const;
  double trim();
  void find_split(Bud& bud, double least_weight, Random& random, const FeatureFilter& filter);
  std::vector<Bud> grow(Tree& tree, Random& random, std::vector<Feature>& features,
                        const FeatureFilter& filter);
  std::array<Members, 2> divide(const Members& members, const FoundSplit& split);
  double leaf_value(const Members& members, double vote) const;
  float settle_leaf(const Members& members, double vote);
  void weigh_by_logit();

  const FeatureSpace& space_;
  BoostOptions options_;
  SplitSearch search_;
  EncodedSamples samples_;
  SampleTable table_;
  Members everyone_;
  std::vector<double> sums_;
  std::vector<double> weights_;
  std::vector<double>
      curvatures_;  // LogitBoost's own weights. `weights_` then has the size of its gradients.
  double active_share_ = 1;
  Buffer<float> values_;
  double encoding_work_ = 0;
};

/// How many of the sums reach `mark`.
double count_passing(float mark, std::span<const double> sums);

/// The memory of a Booster's tables.
double booster_bytes(const FeatureChoice& features, const SearchEffort& search, double samples);

}  // namespace haarrier
