#include "train/classic/trainer.h"

#include <climits>
#include <cmath>
#include <map>

#include "model/rewrite.h"
#include "train/classic/clusters.h"
#include "train/classic/vec_samples.h"
#include "train/open_cascade.h"

namespace haarrier::classic {
namespace {

// With fewer negatives than this, or this share of those wanted, a stage would only learn them by heart.
constexpr size_t kFewestNegatives = 10;
constexpr double kLeastNegativeShare = 0.02;
// Negatives are cut in step with missing positives, but not below this.
constexpr size_t kFewestScaledNegatives = 100;
// A stage fitted to fewer survivors than this would reject most objects that the cascade finds.
constexpr size_t kFewestSurvivors = 10;
constexpr size_t kMostClusters = 3;

// The stages that lead to `leaf`, as a cascade of their own.
Cascade path_to(const Cascade& cascade, int leaf) {
  if (leaf < 0) return open_cascade(cascade.kind, cascade.window);
  Cascade path{cascade.kind, cascade.window, cascade.features};
  for (int i = leaf; i >= 0; i = cascade.stages[i].parent) path.stages.push_back(cascade.stages[i]);
  std::reverse(path.stages.begin(), path.stages.end());
  for (int i = 0; i < std::ssize(path.stages); ++i) path.stages[i].parent = i - 1;
  return path;
}

int depth_of(const Cascade& cascade, int stage) {
  return stage < 0 ? 0 : 1 + depth_of(cascade, cascade.stages[stage].parent);
}

struct StageSamples {
  Patches positives;
  Mined negatives;
  Gathered counts;
};

StageSamples gather(Cascade path, const Patches& positives, NegativeSource& source, const Options& options,
                    NegativeRequest request, Random& random) {
  const PreparedCascade prepared(std::move(path));
  Sifted sifted = sift(positives, prepared, options.positives, options.boost.threads);
  if (sifted.kept.empty())
    return {sifted.kept, {sifted.kept}, {.consumed = sifted.consumed, .acceptance = 0}};
  request.count = negatives_for(sifted.kept.size(), options);
  Mined mined = source.gather(prepared, request, random);
  const Gathered counts{sifted.kept.size(), sifted.consumed, mined.patches.size(), request.count,
                        mined.passed / std::max(mined.windows, 1.0)};
  return {std::move(sifted.kept), std::move(mined), counts};
}

size_t count_nodes(std::span<const FittedStage> stages) {
  size_t nodes = 0;
  for (const FittedStage& stage : stages) nodes += stage.features.size();
  return nodes;
}

// The ways to go on from one stage: `choices[k]` has k + 1 sibling stages.
struct Growth {
  int parent;
  std::vector<std::vector<FittedStage>> choices;
  size_t chosen = 0;
};

BoostOptions with_effort(const Options& options) {
  BoostOptions boost = options.boost;
  boost.search = search_effort(options.features);
  return boost;
}

class Trainer {
 public:
  Trainer(Cascade& cascade, const Patches& positives, NegativeSource& negatives, const Options& options,
          Observer& observer)
      : cascade_(cascade),
        positives_(positives),
        negatives_(negatives),
        options_(options),
        observer_(observer),
        space_(options.features),
        booster_(space_, with_effort(options)) {}

  void run() {
    for (std::vector<int> open = deepest_stages(); !open.empty();) {
      // Nothing is carried over but the stages, so a run that resumes from them goes on as this one does.
      random_ = Random(options_.seed).fork(cascade_.stages.size());
      booster_.resume(0, {});
      std::vector<Growth> level;
      for (const int parent : open) {
        if (const std::optional<Stop> stop = try_to_grow(parent, level))
          observer_.stopped(*stop, depth_of(cascade_, parent));
      }
      choose_branchings(level);
      open.clear();
      for (Growth& growth : level) {
        for (FittedStage& fitted : growth.choices[growth.chosen]) open.push_back(append(fitted, growth));
      }
      if (!open.empty()) observer_.grew(cascade_, open.front());
    }
  }

 private:
  std::vector<int> deepest_stages() const {
    std::map<int, std::vector<int>> by_depth;
    for (int i = -1; i < std::ssize(cascade_.stages); ++i) by_depth[depth_of(cascade_, i)].push_back(i);
    return by_depth.rbegin()->second;
  }

  size_t spare_branches() const {
    if (options_.extra_branches < 0) return INT_MAX;
    std::map<int, int> children;
    for (const Stage& stage : cascade_.stages) ++children[stage.parent];
    const auto used = static_cast<int>(cascade_.stages.size() - children.size());
    return std::max(options_.extra_branches - used, 0);
  }

  std::optional<Stop> reason_to_stop(const StageSamples& samples, bool is_first) const {
    const Gathered& counts = samples.counts;
    const bool few_survive = counts.positives < kFewestSurvivors && 2 * counts.positives < counts.consumed;
    if (counts.positives == 0 || (!is_first && few_survive)) return Stop::no_positives;
    // One more might pass, so that a few tries prove nothing.
    const double rate = (samples.negatives.passed + 1) / samples.negatives.windows;
    if (!is_first && rate <= final_rate()) return Stop::leaf_rate;
    if (!is_first && rate <= options_.break_rate) return Stop::break_rate;
    const auto least = static_cast<size_t>(is_first ? 0 : kLeastNegativeShare * counts.negatives_wanted);
    if (counts.negatives < std::min(counts.negatives_wanted, std::max(kFewestNegatives, least)))
      return !is_first && rate <= options_.leaf_rate ? Stop::leaf_rate : Stop::no_negatives;
    return {};
  }

  double final_rate() const { return std::min(options_.leaf_rate, options_.aimed_rate); }

  // The share of windows that would pass if each stage had just met its goal.
  double expected_rate_after(int parent) const {
    double rate = 1;
    for (int stages = depth_of(cascade_, parent); stages > 0; --stages)
      rate *= std::max(options_.goal.max_false_alarm, 0.01);
    return std::max(rate, 1e-12);
  }

  // Shares what is left to reject evenly among the stages to come.
  StageGoal goal_after(int parent, double acceptance) const {
    StageGoal goal = options_.goal;
    const int left = std::max(options_.stages - depth_of(cascade_, parent), 1);
    // Narrowed, since maths libraries differ in the last bit.
    if (options_.aimed_rate < options_.leaf_rate)
      goal.aimed_false_alarm = static_cast<float>(std::pow(options_.aimed_rate / acceptance, 1.0 / left));
    return goal;
  }

  std::optional<Stop> try_to_grow(int parent, std::vector<Growth>& level) {
    const bool has_stage_limit = options_.extra_branches <= 0;
    if (has_stage_limit && depth_of(cascade_, parent) >= options_.stages) return Stop::stage_limit;
    observer_.begin_stage(parent);
    const NegativeRequest request{.leaf_rate = parent < 0 ? 0 : std::max(final_rate(), options_.break_rate),
                                  .expected_rate = expected_rate_after(parent),
                                  .first_group = cascade_.stages.size(),
                                  .on_progress = [&](double windows) { observer_.mining(windows); }};
    const StageSamples samples =
        gather(path_to(cascade_, parent), positives_, negatives_, options_, request, random_);
    observer_.gathered(samples.counts);
    if (const std::optional<Stop> stop = reason_to_stop(samples, parent < 0)) return stop;

    FittedStage single = fit(samples.positives, samples, goal_after(parent, samples.counts.acceptance), 1);
    const bool rejects_nothing = single.rounds.empty() || single.rounds.back().false_alarm_rate == 1;
    if (rejects_nothing && (single.end == StageEnd::stalled || !has_stage_limit)) return Stop::no_progress;
    Growth& growth = level.emplace_back(Growth{parent, {{std::move(single)}}});
    for (size_t count = 2; count <= std::min(kMostClusters, spare_branches() + 1); ++count) {
      std::vector<FittedStage> siblings = fit_clusters(samples, growth.choices[0][0].features, count);
      if (siblings.empty()) break;
      growth.choices.push_back(std::move(siblings));
    }
    return {};
  }

  FittedStage fit(const Patches& positives, const StageSamples& samples, const StageGoal& goal,
                  size_t clusters) {
    FittedStage fitted = fit_stage(booster_, positives, samples.negatives.patches, goal, random_);
    observer_.fitted(fitted, clusters);
    return fitted;
  }

  // Empty if a cluster is too small, or its stage falls short.
  std::vector<FittedStage> fit_clusters(const StageSamples& samples, std::span<const Feature> features,
                                        size_t count) {
    const std::vector<Patches> clusters = cluster_samples(samples.positives, features, count, random_);
    const auto is_small = [&](const Patches& cluster) {
      return cluster.empty() || cluster.size() < options_.least_branch;
    };
    if (std::any_of(clusters.begin(), clusters.end(), is_small)) return {};
    std::vector<FittedStage> siblings;
    for (const Patches& cluster : clusters) {
      if (siblings.emplace_back(fit(cluster, samples, options_.goal, count)).end != StageEnd::goal_met)
        return {};
    }
    return siblings;
  }

  // Spends the spare branches where they save the largest share of nodes.
  void choose_branchings(std::vector<Growth>& level) const {
    for (size_t spare = spare_branches();;) {
      double best_saving = 1;
      std::pair<Growth*, size_t> best{};
      for (Growth& growth : level) {
        for (size_t extra = 1; growth.chosen == 0 && extra < growth.choices.size() && extra <= spare;
             ++extra) {
          const double saving = 1.0 * count_nodes(growth.choices[0]) / count_nodes(growth.choices[extra]);
          if (saving <= best_saving) continue;
          best_saving = saving;
          best = {&growth, extra};
        }
      }
      if (!best.first) return;
      best.first->chosen = best.second;
      spare -= best.second;
    }
  }

  int append(FittedStage& fitted, const Growth& growth) {
    const auto index = static_cast<int>(cascade_.stages.size());
    std::span<Stage> added(&cascade_.stages.emplace_back(std::move(fitted.stage)), 1);
    added[0].parent = growth.parent;
    for_each_node(added, [&](Node& node) { node.feature += static_cast<int>(cascade_.features.size()); });
    cascade_.features.insert(cascade_.features.end(), fitted.features.begin(), fitted.features.end());
    return index;
  }

  Cascade& cascade_;
  const Patches& positives_;
  NegativeSource& negatives_;
  const Options& options_;
  Observer& observer_;
  FeatureSpace space_;
  Booster booster_;
  Random random_{0};
};

}  // namespace

// Larger pools have more to find, and repay a longer search.
SearchEffort search_effort(const FeatureChoice& features) {
  const auto pool = static_cast<size_t>(FeaturePool(features.kind, features.window, features.mode).size());
  const size_t tried = std::clamp<size_t>(pool / 100, 400, 4000);
  return {.random_features = tried,
          .screening_samples = 768,
          .shortlist = tried / 12,
          .climbs = std::max<size_t>(6, tried / 120),
          .finalists = 6,
          .draws = tried >= 2000 ? size_t{16} : 1};
}

size_t negatives_for(size_t positives, const Options& options) {
  return std::max((options.negatives * positives + options.positives / 2) / options.positives,
                  std::min(options.negatives, kFewestScaledNegatives));
}

void train(Cascade& cascade, const Patches& positives, NegativeSource& negatives, const Options& options,
           Observer& observer) {
  Trainer(cascade, positives, negatives, options, observer).run();
}

Gathered measure(const Cascade& cascade, const Patches& positives, NegativeSource& negatives,
                 const Options& options) {
  Random random(options.seed);
  return gather(cascade, positives, negatives, options, {.leaf_rate = options.leaf_rate}, random).counts;
}

}  // namespace haarrier::classic
