#pragma once
#include <functional>
#include <optional>

#include "train/histogram.h"

namespace haarrier {

/// How hard to look for each split. Many features are tried on a few samples, and ever fewer on more.
struct SearchEffort {
  size_t random_features = 2000;
  size_t screening_samples = 1024;
  size_t shortlist = 200;  ///< The best so far, which are also tried again in the next search.
  size_t ranking_samples = 4096;
  size_t climbs = 16;    ///< The best of those are improved by small moves ...
  size_t finalists = 8;  ///< ... and the best of these are fitted on all samples.
  size_t draws = 1;      ///< The random features are drawn in this many parts, which threads can share.
};

/// Says whether a feature, in the window's pixels, may be chosen. An empty one admits all. Threads share it.
using FeatureFilter = std::function<bool(const Feature&)>;

struct FoundSplit {
  Feature feature;
  Cut cut;
};

/// Finds good splits without trying every feature. Ties go to the earlier candidate, so threads never change
/// the result.
class SplitSearch {
 public:
  SplitSearch(const FeatureSpace& space, const SearchEffort& effort, int threads,
              Impurity impurity = Impurity::squared_error)
      : space_(space), effort_(effort), threads_(threads), impurity_(impurity) {}

  /// `all` holds every one of `samples`. Those of weight 0 do not count. Empty if no feature splits the rest.
  std::optional<FoundSplit> find(const EncodedSamples& samples, const SampleTable& all,
                                 std::span<const Weight> weights, Random& random,
                                 const FeatureFilter& filter = {});

  /// The number of times so far that a feature's value on a sample was wanted, or that as much work was done.
  double work() const { return work_; }

  /// The last search's best, which the next tries again.
  const std::vector<Feature>& shortlist() const { return remembered_; }
  void set_shortlist(std::vector<Feature> features) { remembered_ = std::move(features); }

 private:
  struct Draw;
  struct Scored {
    Feature feature;
    double merit = 0;
  };

  Draw draw(const EncodedSamples& samples, const SampleTable& all, std::span<const Weight> weights,
            size_t count, Random& random, SampleTable& table);
  std::vector<Scored> draw_candidates(Random& random, const FeatureFilter& filter);
  void score(std::span<Scored> candidates, const Draw& draw) const;
  void count_work(size_t features, const Draw& draw);
  void rank(std::vector<Scored>& candidates, const Draw& draw, size_t keep);
  void climb(std::vector<Scored>& candidates, const Draw& draw, const FeatureFilter& filter);
  bool admits(const FeatureFilter& filter, const Feature& feature) const {
    return !filter || filter(space_.to_window(feature));
  }

  const FeatureSpace& space_;
  SearchEffort effort_;
  int threads_;
  Impurity impurity_;
  std::vector<Feature> remembered_;
  SampleTable screening_table_;
  SampleTable ranking_table_;
  double work_ = 0;
};

}  // namespace haarrier
