#include "train/booster.h"

#include <cmath>
#include <numeric>

#include "train/table_kernels.h"

namespace haarrier {
namespace {

constexpr size_t kFewestToSplit = 10;
// Leaves are kept to this many steps a unit, which makes files short.
constexpr double kLeafSteps = 4096;
constexpr double kLargestLogitResponse = 10;

// Narrowed, since maths libraries differ in the last bit.
double portable_exp(double x) { return static_cast<float>(std::exp(x)); }

double logit(double share) {
  const double held = std::clamp(share, 1e-5, 1 - 1e-5);
  return static_cast<float>(std::log(held / (1 - held)));
}

// The weight that follows the lightest ones, which add up to about `total`. Halving in place of sorting.
double weight_above_lightest(std::vector<double> weights, double total) {
  auto first = weights.begin();
  auto last = weights.end();
  // Whole numbers, since standard libraries leave the halves in different orders.
  const double scale = 0x1p40 / total;
  auto left = static_cast<int64_t>(total * scale);
  while (last - first > 1) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    int64_t lighter = 0;
    for (auto weight = first; weight != middle; ++weight)
      lighter += static_cast<int64_t>(std::min(*weight, total) * scale) + 1;
    if (lighter > left) {
      last = middle;
    } else {
      left -= lighter;
      first = middle;
    }
  }
  return *first;
}

void scale_to(double total, std::span<double> weights) {
  const double factor = total / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= factor;
}

// exp(sign * sum), over the largest of them.
void weigh(std::span<const double> sums, double sign, double total, std::span<double> weights) {
  double top = -INFINITY;
  for (const double sum : sums) top = std::max(top, sign * sum);
  for (size_t i = 0; i < sums.size(); ++i) weights[i] = portable_exp(sign * sums[i] - top);
  scale_to(total, weights);
}

}  // namespace

// A place in a growing tree, which becomes a node or a leaf.
struct Booster::Bud {
  Members members;
  int depth = 0;
  int parent = -1;
  bool is_right = false;
  std::optional<FoundSplit> split;
  double gain = 0;

  void attach(Tree& tree, int link) const {
    if (parent >= 0) (is_right ? tree.nodes[parent].right : tree.nodes[parent].left) = link;
  }
};

Booster::Booster(const FeatureSpace& space, const BoostOptions& options)
    : space_(space), options_(options), search_(space, options.search, options.threads, options.impurity) {}

void Booster::reset(const Patches& positives, const Patches& negatives) {
  samples_.assign(space_, positives, negatives, options_.threads);
  everyone_.resize(samples_.size());
  std::iota(everyone_.begin(), everyone_.end(), 0);
  options_.beat();
  table_.assign(samples_, everyone_, options_.threads);
  encoding_work_ += 4.0 * static_cast<double>(samples_.size()) * samples_.entry_count();

  sums_.assign(positives.sums().begin(), positives.sums().end());
  sums_.insert(sums_.end(), negatives.sums().begin(), negatives.sums().end());
  weights_.resize(sums_.size());
  if (options_.type == Boosting::logit) return weigh_by_logit();
  const double positive_share = options_.balanced ? 0.5 : 1.0 * positives.size() / sums_.size();
  weigh(positives.sums(), -1, positive_share, std::span(weights_).first(positives.size()));
  weigh(negatives.sums(), 1, 1 - positive_share, std::span(weights_).subspan(positives.size()));
}

void Booster::weigh_by_logit() {
  curvatures_.resize(sums_.size());
  for (size_t i = 0; i < sums_.size(); ++i) {
    const double margin = i < samples_.positives() ? sums_[i] : -sums_[i];
    const double right = 1 / (1 + portable_exp(-std::max(margin, -80.0)));
    curvatures_[i] = std::max(right * (1 - right), 0x1p-23);
    weights_[i] = curvatures_[i] * std::min(1 / right, kLargestLogitResponse);
  }
}

Mass Booster::mass_of(const Members& members, double least_weight) const {
  Mass mass;
  for (const uint32_t i : members)
    (i < samples_.positives() ? mass.positive : mass.negative) +=
        weights_[i] >= least_weight ? weights_[i] : 0;
  return mass;
}

// The least weight of an active sample. Nothing is trimmed if that would take most of one class's weight.
double Booster::trim() {
  active_share_ = 1;
  if (options_.trim_rate <= 0 || options_.trim_rate >= 1) return 0;
  const Mass all = mass_of(everyone_);
  const double least = weight_above_lightest(weights_, (1 - options_.trim_rate) * all.total());
  const Mass active = mass_of(everyone_, least);
  if (active.positive < all.positive / 2 || active.negative < all.negative / 2) return 0;
  active_share_ = 1.0 *
                  std::count_if(weights_.begin(), weights_.end(), [&](double w) { return w >= least; }) /
                  weights_.size();
  return least;
}

void Booster::find_split(Bud& bud, double least_weight, Random& random, const FeatureFilter& filter) {
  const Mass mass = mass_of(bud.members, least_weight);
  if (bud.depth >= options_.depth || bud.members.size() < kFewestToSplit ||
      std::min(mass.positive, mass.negative) <= 1e-6 * mass.total())
    return;
  options_.beat();
  std::vector<Weight> weights(samples_.size());
  const double scale = 0x1p30 / mass.total();
  for (const uint32_t i : bud.members)
    weights[i] = weights_[i] >= least_weight ? static_cast<Weight>(weights_[i] * scale) : 0;
  bud.split = search_.find(samples_, table_, weights, random, filter);
  if (bud.split && options_.most_splits > 0)
    bud.gain = bud.split->cut.merit / scale - merit_of(mass, options_.impurity);
}

std::array<Booster::Members, 2> Booster::divide(const Members& members, const FoundSplit& split) {
  float* values = values_.reserve(table_.size());
  feature_values(space_.kind(), space_.place(split.feature), table_, values);
  // Each is written to both sides and kept on one, as a branch would be a coin toss.
  std::array<Members, 2> sides = {Members(members.size()), Members(members.size())};
  size_t left = 0;
  size_t right = 0;
  for (const uint32_t i : members) {
    sides[0][left] = sides[1][right] = i;
    const bool is_left = split.cut.sends_left(space_.kind(), values[i]);
    left += is_left;
    right += !is_left;
  }
  sides[0].resize(left);
  sides[1].resize(right);
  return sides;
}

// `vote` is what each leaf of a discrete tree is worth.
double Booster::leaf_value(const Members& members, double vote) const {
  const Mass mass = mass_of(members);
  if (options_.type == Boosting::gentle || mass.total() <= 0) return mass.mean();
  if (options_.type == Boosting::discrete) return mass.positive > mass.negative ? vote : -vote;
  if (options_.type == Boosting::real) return logit(mass.positive / mass.total()) / 2;
  double curvature = 0;
  for (const uint32_t i : members) curvature += curvatures_[i];
  return (mass.positive - mass.negative) / curvature;
}

// Chooses the leaf's value, and applies it to the samples that reach it.
float Booster::settle_leaf(const Members& members, double vote) {
  const auto leaf = static_cast<float>(
      std::rint(options_.learning_rate * leaf_value(members, vote) * kLeafSteps) / kLeafSteps);
  const double exponent = options_.type == Boosting::discrete ? leaf / 2 : leaf;
  const double positive_factor = portable_exp(-exponent);
  const double negative_factor = portable_exp(exponent);
  for (const uint32_t i : members) {
    sums_[i] += leaf;
    weights_[i] *= i < samples_.positives() ? positive_factor : negative_factor;
  }
  return leaf;
}

// Adds the nodes, and returns the buds that stay leaves. Without a limit on splits all gains are equal, so
// the tree grows breadth first, which is the order of OpenCV's files.
std::vector<Booster::Bud> Booster::grow(Tree& tree, Random& random, std::vector<Feature>& features,
                                        const FeatureFilter& filter) {
  const double least_weight = trim();
  std::vector<Bud> buds = {{everyone_}};
  find_split(buds[0], least_weight, random, filter);
  for (;;) {
    const auto best = std::max_element(buds.begin(), buds.end(), [](const Bud& a, const Bud& b) {
      return b.split && (!a.split || a.gain < b.gain);
    });
    if (!best->split) return buds;
    const Bud bud = std::move(*best);
    buds.erase(best);
    const auto node = static_cast<int>(tree.nodes.size());
    bud.attach(tree, node);
    tree.nodes.push_back({.feature = static_cast<int>(features.size()),
                          .threshold = bud.split->cut.threshold,
                          .left_codes = bud.split->cut.left_codes});
    features.push_back(space_.to_window(bud.split->feature));
    std::array<Members, 2> sides = divide(bud.members, *bud.split);
    const bool is_last = node + 1 == options_.most_splits;
    for (const bool is_right : {false, true}) {
      buds.push_back({std::move(sides[is_right]), bud.depth + 1, node, is_right});
      if (!is_last) find_split(buds.back(), least_weight, random, filter);
    }
    if (is_last) return buds;
  }
}

std::optional<Tree> Booster::add_tree(Random& random, std::vector<Feature>& features,
                                      const FeatureFilter& filter) {
  Tree tree;
  const std::vector<Bud> leaves = grow(tree, random, features, filter);
  if (tree.nodes.empty()) return {};
  double vote = 0;
  if (options_.type == Boosting::discrete) {
    double wrong = 0;
    for (const Bud& leaf : leaves) {
      const Mass mass = mass_of(leaf.members);
      wrong += std::min(mass.positive, mass.negative);
    }
    vote = -logit(wrong / mass_of(everyone_).total());
  }
  for (const Bud& leaf : leaves) {
    leaf.attach(tree, -static_cast<int>(tree.leaves.size()));
    tree.leaves.push_back(settle_leaf(leaf.members, vote));
  }
  options_.type == Boosting::logit ? weigh_by_logit() : scale_to(1, weights_);
  return tree;
}

double count_passing(float mark, std::span<const double> sums) {
  return static_cast<double>(std::ranges::count_if(sums, [&](double sum) { return sum >= mark; }));
}

double booster_bytes(const FeatureChoice& features, const SearchEffort& search, double samples) {
  double columns = 2 * samples;
  for (const double drawn : {search.screening_samples, search.ranking_samples})
    columns += drawn < samples ? drawn : 0;
  return columns * FeatureSpace(features).entry_count() * sizeof(uint32_t);
}

}  // namespace haarrier
