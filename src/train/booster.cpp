#include "train/booster.h"

#include <cmath>
#include <deque>
#include <numeric>

#include "train/table_kernels.h"

namespace haarrier {
namespace {

constexpr size_t kFewestToSplit = 10;
// Leaves are kept to this many steps a unit, which makes files short.
constexpr double kLeafSteps = 4096;

// Narrowed, since maths libraries differ in the last bit.
double portable_exp(double x) { return static_cast<float>(std::exp(x)); }

void scale_to(double total, std::span<double> weights) {
  const double factor = total / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= factor;
}

// exp(sign * sum), over the largest of them.
void weigh(std::span<const double> sums, double sign, std::span<double> weights) {
  double top = -INFINITY;
  for (const double sum : sums) top = std::max(top, sign * sum);
  for (size_t i = 0; i < sums.size(); ++i) weights[i] = portable_exp(sign * sums[i] - top);
  scale_to(0.5, weights);
}

}  // namespace

Booster::Booster(const FeatureSpace& space, const BoostOptions& options)
    : space_(space), options_(options), search_(space, options.search, options.threads) {}

void Booster::reset(const Patches& positives, const Patches& negatives) {
  samples_.assign(space_, positives, negatives, options_.threads);
  everyone_.resize(samples_.size());
  std::iota(everyone_.begin(), everyone_.end(), 0);
  table_.assign(samples_, everyone_, options_.threads);
  encoding_work_ += 4.0 * static_cast<double>(samples_.size()) * samples_.entry_count();

  sums_.assign(positives.sums().begin(), positives.sums().end());
  sums_.insert(sums_.end(), negatives.sums().begin(), negatives.sums().end());
  weights_.resize(sums_.size());
  weigh(positives.sums(), -1, std::span(weights_).first(positives.size()));
  weigh(negatives.sums(), 1, std::span(weights_).subspan(positives.size()));
}

Mass Booster::mass_of(const Members& members) const {
  Mass mass;
  for (const uint32_t i : members) (i < samples_.positives() ? mass.positive : mass.negative) += weights_[i];
  return mass;
}

std::optional<FoundSplit> Booster::find_split(const Members& members, Random& random) {
  const Mass mass = mass_of(members);
  if (members.size() < kFewestToSplit || std::min(mass.positive, mass.negative) <= 1e-6 * mass.total())
    return {};
  std::vector<Weight> weights(samples_.size());
  const double scale = 0x1p30 / mass.total();
  for (const uint32_t i : members) weights[i] = static_cast<Weight>(weights_[i] * scale);
  return search_.find(samples_, table_, weights, random);
}

std::array<Booster::Members, 2> Booster::divide(const Members& members, const FoundSplit& split) {
  float* values = values_.reserve(table_.size());
  feature_values(space_.kind(), space_.place(split.feature), table_, values);
  const auto goes_left = [&](float value) {
    if (space_.kind() != FeatureKind::lbp) return value < split.cut.threshold;
    const auto code = static_cast<int>(value);
    return (split.cut.left_codes[code / 32] >> code % 32 & 1) != 0;
  };
  // Each is written to both sides and kept on one, as a branch would be a coin toss.
  std::array<Members, 2> sides = {Members(members.size()), Members(members.size())};
  size_t left = 0;
  size_t right = 0;
  for (const uint32_t i : members) {
    sides[0][left] = sides[1][right] = i;
    const bool is_left = goes_left(values[i]);
    left += is_left;
    right += !is_left;
  }
  sides[0].resize(left);
  sides[1].resize(right);
  return sides;
}

// Chooses the leaf's value, and applies it to the samples that reach it.
float Booster::settle_leaf(const Members& members) {
  const auto leaf = static_cast<float>(
      std::rint(options_.learning_rate * mass_of(members).mean() * kLeafSteps) / kLeafSteps);
  const double positive_factor = portable_exp(-leaf);
  const double negative_factor = portable_exp(leaf);
  for (const uint32_t i : members) {
    sums_[i] += leaf;
    weights_[i] *= i < samples_.positives() ? positive_factor : negative_factor;
  }
  return leaf;
}

std::optional<Tree> Booster::add_tree(Random& random, std::vector<Feature>& features) {
  struct Pending {
    Members members;
    int depth;
    int parent;
    bool is_right;
  };
  Tree tree;
  // Breadth first, which is the order of OpenCV's files.
  std::deque<Pending> queue = {{everyone_, 0, -1, false}};
  for (; !queue.empty(); queue.pop_front()) {
    const Pending& next = queue.front();
    const std::optional<FoundSplit> split =
        next.depth < options_.depth ? find_split(next.members, random) : std::nullopt;
    if (!split && next.parent < 0) return {};
    const int link = split ? static_cast<int>(tree.nodes.size()) : -static_cast<int>(tree.leaves.size());
    if (next.parent >= 0)
      (next.is_right ? tree.nodes[next.parent].right : tree.nodes[next.parent].left) = link;
    if (!split) {
      tree.leaves.push_back(settle_leaf(next.members));
      continue;
    }
    tree.nodes.push_back({.feature = static_cast<int>(features.size()),
                          .threshold = split->cut.threshold,
                          .left_codes = split->cut.left_codes});
    features.push_back(space_.to_window(split->feature));
    auto [left, right] = divide(next.members, *split);
    queue.push_back({std::move(left), next.depth + 1, link, false});
    queue.push_back({std::move(right), next.depth + 1, link, true});
  }
  scale_to(1, weights_);
  return tree;
}

}  // namespace haarrier
