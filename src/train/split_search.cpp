#include "train/split_search.h"

#include <cmath>
#include <unordered_map>

#include "base/parallel.h"

namespace haarrier {
namespace {

constexpr size_t kFeaturesPerJob = 16;
constexpr int kMostClimbingSteps = 8;
// Scanning a histogram takes as long as filling it with this many samples.
constexpr double kHistogramWork = 400;

// The weight from which a sample is sure to be drawn, if `count` are to be drawn in all.
double sure_weight(std::span<const Weight> weights, size_t count) {
  double limit = INFINITY;
  for (int round = 0; round < 3; ++round) {
    uint64_t light = 0;
    size_t heavy = 0;
    for (const Weight weight : weights) {
      light += weight < limit ? weight : 0;
      heavy += weight >= limit;
    }
    limit =
        std::max(1.0, static_cast<double>(light) / static_cast<double>(count - std::min(heavy, count - 1)));
  }
  return limit;
}

struct FeatureHash {
  size_t operator()(const Feature& feature) const {
    size_t hash = feature.component;
    for (const WeightedRect& part : feature.parts) {
      for (const int number : {part.rect.x, part.rect.y, part.rect.width, part.rect.height})
        hash = hash * 41 + number;
    }
    return hash;
  }
};

template <typename Scored>
void keep_best(std::vector<Scored>& candidates, size_t count) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(candidates.size());
  for (const Scored& candidate : candidates) order.emplace_back(-candidate.merit, order.size());
  std::vector<Scored> best;
  for (size_t i = 0, sorted = 0; i < order.size() && best.size() < count; ++i) {
    // Only as many are sorted as are likely to be needed.
    if (i == sorted) {
      sorted = std::min(order.size(), i + count + count / 4);
      std::nth_element(order.begin() + i, order.begin() + sorted - 1, order.end());
      std::sort(order.begin() + i, order.begin() + sorted);
    }
    const Scored& next = candidates[order[i].second];
    if (best.empty() || next.feature != best.back().feature) best.push_back(next);
  }
  candidates = std::move(best);
}

}  // namespace

struct SplitSearch::Draw {
  const SampleTable& table;
  std::vector<Weight> weights;
};

// Takes each sample with a chance in proportion to its weight, and makes up for that in its new weight.
SplitSearch::Draw SplitSearch::draw(const EncodedSamples& samples, const SampleTable& all,
                                    std::span<const Weight> weights, size_t count, Random& random,
                                    SampleTable& table) {
  if (weights.size() <= count) return {all, {weights.begin(), weights.end()}};
  const auto limit = static_cast<Weight>(sure_weight(weights, count));
  std::vector<uint32_t> chosen;
  std::vector<Weight> chosen_weights;
  auto credit = static_cast<Weight>(random.below(limit));
  for (uint32_t i = 0; i < weights.size(); ++i) {
    credit += std::min(weights[i], limit);
    if (credit < limit) continue;
    credit -= limit;
    chosen.push_back(i);
    chosen_weights.push_back(std::max(weights[i], limit));
  }
  table.assign(samples, chosen, threads_);
  work_ += static_cast<double>(chosen.size()) * samples.entry_count() / 2;
  return {table, std::move(chosen_weights)};
}

std::vector<SplitSearch::Scored> SplitSearch::draw_candidates(Random& random, const FeatureFilter& filter) {
  std::vector<std::vector<Feature>> parts(effort_.draws);
  parts[0] = remembered_;
  // Those that the filter bars are kept for a search that admits them.
  std::erase_if(remembered_, [&](const Feature& feature) { return admits(filter, feature); });
  const Random streams = parts.size() > 1 ? Random(random.next()) : random;
  parallel_for(parts.size(), threads_, [&](size_t i) {
    Random own = streams.fork(i);
    std::vector<Feature> part = std::move(parts[i]);
    part.reserve(part.size() + effort_.random_features / parts.size());
    space_.draw(effort_.random_features / parts.size(), parts.size() > 1 ? own : random, part);
    std::erase_if(part, [&](const Feature& feature) { return !admits(filter, feature); });
    parts[i] = std::move(part);
  });
  std::vector<Scored> candidates;
  candidates.reserve(parts[0].size() + effort_.random_features);
  for (const std::vector<Feature>& part : parts) {
    for (const Feature& feature : part) candidates.push_back({feature});
  }
  return candidates;
}

void SplitSearch::score(std::span<Scored> candidates, const Draw& draw) const {
  parallel_for(divide_up(candidates.size(), kFeaturesPerJob), threads_, [&](size_t job) {
    const std::span<Scored> own = candidates.subspan(job * kFeaturesPerJob);
    const size_t count = std::min(own.size(), kFeaturesPerJob);
    std::array<FlatSplit, kFeaturesPerJob> placed;
    std::array<double, kFeaturesPerJob> merits{};
    for (size_t i = 0; i < count; ++i) placed[i] = space_.place(own[i].feature);
    estimate_merits(space_.kind(), std::span(placed).first(count), draw.table, draw.weights, impurity_,
                    merits);
    for (size_t i = 0; i < count; ++i) own[i].merit = merits[i];
  });
}

void SplitSearch::count_work(size_t features, const Draw& draw) {
  work_ += static_cast<double>(features) * (static_cast<double>(draw.weights.size()) + kHistogramWork);
}

void SplitSearch::rank(std::vector<Scored>& candidates, const Draw& draw, size_t keep) {
  score(candidates, draw);
  count_work(candidates.size(), draw);
  keep_best(candidates, keep);
}

// All climb in step, so that a feature is scored once: paths cross, and many lead to one peak.
void SplitSearch::climb(std::vector<Scored>& candidates, const Draw& draw, const FeatureFilter& filter) {
  std::vector<Scored> met = candidates;
  std::unordered_map<Feature, size_t, FeatureHash> places;
  for (size_t i = 0; i < met.size(); ++i) places.try_emplace(met[i].feature, i);
  candidates.resize(std::min(candidates.size(), effort_.climbs));
  std::vector<bool> is_climbing(candidates.size(), true);
  for (int step = 0; step < kMostClimbingSteps; ++step) {
    const size_t known = met.size();
    std::vector<std::pair<size_t, size_t>> moves;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (!is_climbing[i]) continue;
      is_climbing[i] = false;
      for (const Feature& neighbor : space_.neighbors(candidates[i].feature)) {
        if (!admits(filter, neighbor)) continue;
        const auto [place, is_new] = places.try_emplace(neighbor, met.size());
        if (is_new) met.push_back({neighbor});
        moves.emplace_back(i, place->second);
      }
    }
    score(std::span(met).subspan(known), draw);
    count_work(moves.size(), draw);
    for (const auto& [i, place] : moves) {
      if (met[place].merit <= candidates[i].merit) continue;
      candidates[i] = met[place];
      is_climbing[i] = true;
    }
  }
}

std::optional<FoundSplit> SplitSearch::find(const EncodedSamples& samples, const SampleTable& all,
                                            std::span<const Weight> weights, Random& random,
                                            const FeatureFilter& filter) {
  std::vector<Scored> candidates = draw_candidates(random, filter);
  rank(candidates, draw(samples, all, weights, effort_.screening_samples, random, screening_table_),
       effort_.shortlist);
  const Draw ranking = draw(samples, all, weights, effort_.ranking_samples, random, ranking_table_);
  rank(candidates, ranking, effort_.shortlist);
  for (const Scored& candidate : candidates) remembered_.push_back(candidate.feature);

  climb(candidates, ranking, filter);
  keep_best(candidates, effort_.finalists);

  std::vector<FoundSplit> finalists(candidates.size());
  parallel_for(finalists.size(), threads_, [&](size_t i) {
    const Feature& feature = candidates[i].feature;
    finalists[i] = {feature, find_cut(space_.kind(), space_.place(feature), all, weights, impurity_)};
  });
  work_ += static_cast<double>((3 * finalists.size() + 20) * weights.size());
  std::optional<FoundSplit> best;
  for (const FoundSplit& finalist : finalists) {
    remembered_.push_back(finalist.feature);
    if (finalist.cut.merit > (best ? best->cut.merit : 0)) best = finalist;
  }
  return best;
}

}  // namespace haarrier
