#include "train/histogram.h"

#include <cmath>
#include <numeric>

#include "train/table_kernels.h"

namespace haarrier {
namespace {

constexpr int kCoarseBins = 64;
constexpr int kFineBins = 1024;
constexpr int kLbpCodes = 256;

template <int Bins>
struct Histogram {
  std::array<Weight, Bins> positive{};
  std::array<Weight, Bins> negative{};

  Histogram(const uint16_t* bins, std::span<const Weight> weights, size_t positives) {
    // The two classes by turns, as a run of samples in one bin would wait on each other.
    const size_t negatives = weights.size() - positives;
    const size_t both = std::min(positives, negatives);
    for (size_t i = 0; i < both; ++i) {
      positive[bins[i]] += weights[i];
      negative[bins[positives + i]] += weights[positives + i];
    }
    for (size_t i = both; i < positives; ++i) positive[bins[i]] += weights[i];
    for (size_t i = positives + both; i < weights.size(); ++i) negative[bins[i]] += weights[i];
  }

  Mass at(int bin) const { return {1.0 * positive[bin], 1.0 * negative[bin]}; }
  Mass total() const {
    return {1.0 * std::accumulate(positive.begin(), positive.end(), Weight{0}),
            1.0 * std::accumulate(negative.begin(), negative.end(), Weight{0})};
  }
};

// `balance` is the positives' weight less the negatives'.
inline double side_merit(double balance, double weight, Impurity impurity) {
  if (weight <= 0) return 0;
  // The squared error settles ties, of which there are many where no cut changes a side's majority.
  if (impurity == Impurity::misclassified)
    return std::abs(balance) * (1 + 0x1p-10 * std::abs(balance) / weight);
  if (impurity == Impurity::squared_error) return balance * balance / weight;
  // Narrowed, since maths libraries differ in the last bit.
  const auto term = [](double x) { return x > 0 ? x * static_cast<float>(std::log2(x)) : 0; };
  return weight * (term(1 + balance / weight) + term(1 - balance / weight)) / 2;
}

struct Prefix {
  double merit = 0;
  int length = 0;
};

// The best number of bins to put on the left, taking them in the order `bin_at(0)`, `bin_at(1)`...
// A cut that could lie anywhere in a gap of empty bins goes in its middle.
template <int Bins, typename BinAt>
Prefix best_prefix(const Histogram<Bins>& histogram, Impurity impurity, const BinAt& bin_at) {
  const Mass all = histogram.total();
  std::array<double, Bins> balance{};
  std::array<double, Bins> weight{};
  int64_t running_balance = 0;
  int64_t running_weight = 0;
  for (int i = 0; i < Bins; ++i) {
    const int64_t positive = histogram.positive[bin_at(i)];
    const int64_t negative = histogram.negative[bin_at(i)];
    balance[i] = static_cast<double>(running_balance += positive - negative);
    weight[i] = static_cast<double>(running_weight += positive + negative);
  }
  // Both sides' merits over one denominator, which is 0 if a side is empty.
  Prefix best;
  double best_top = 0;
  double best_bottom = 1;
  for (int i = 0; i < Bins; ++i) {
    const double right_balance = all.positive - all.negative - balance[i];
    const double right_weight = all.total() - weight[i];
    double top = balance[i] * balance[i] * right_weight + right_balance * right_balance * weight[i];
    const double bottom = weight[i] * right_weight;
    if (impurity != Impurity::squared_error) {
      top = bottom *
            (side_merit(balance[i], weight[i], impurity) + side_merit(right_balance, right_weight, impurity));
    }
    if (top * best_bottom > best_top * bottom) {
      best_top = top;
      best_bottom = bottom;
      best.length = i + 1;
    }
  }
  best.merit = best_top / best_bottom;
  int gap_end = best.length;
  while (gap_end > 0 && gap_end < Bins && weight[gap_end] == weight[gap_end - 1]) ++gap_end;
  best.length = (best.length + gap_end) / 2;
  return best;
}

Cut cut_codes(const Histogram<kLbpCodes>& histogram, bool fine, Impurity impurity) {
  const Mass all = histogram.total();
  if (!fine) {
    // Nearly as good, without sorting: codes that lean more to the negatives than the whole go left.
    int64_t left_positive = 0;
    int64_t left_negative = 0;
    const auto positives = static_cast<int64_t>(all.positive);
    const auto negatives = static_cast<int64_t>(all.negative);
    for (int code = 0; code < kLbpCodes; ++code) {
      const int64_t goes_left = histogram.positive[code] * negatives < histogram.negative[code] * positives;
      left_positive += goes_left * histogram.positive[code];
      left_negative += goes_left * histogram.negative[code];
    }
    const Mass left{1.0 * left_positive, 1.0 * left_negative};
    return {merit_of(left, impurity) +
            merit_of({all.positive - left.positive, all.negative - left.negative}, impurity)};
  }
  std::array<std::pair<double, int>, kLbpCodes> order;
  for (int code = 0; code < kLbpCodes; ++code) order[code] = {histogram.at(code).mean(), code};
  std::sort(order.begin(), order.end());
  const Prefix best = best_prefix(histogram, impurity, [&](int i) { return order[i].second; });
  Cut cut{best.merit};
  for (int i = 0; i < best.length; ++i) cut.left_codes[order[i].second / 32] |= 1U << order[i].second % 32;
  return cut;
}

template <int Bins>
Cut cut_values(const float* values, ValueRange range, uint16_t* bins, std::span<const Weight> weights,
               size_t positives, Impurity impurity) {
  const float scale = (Bins - 0.5F) / (range.high - range.low);
  if (!(scale < 1e30F)) return {};
  bin_values(values, weights.size(), range.low, scale, bins);
  const Prefix best =
      best_prefix(Histogram<Bins>(bins, weights, positives), impurity, [](int i) { return i; });
  return {best.merit, range.low + static_cast<float>(best.length) / scale};
}

}  // namespace

double merit_of(const Mass& mass, Impurity impurity) {
  if (impurity == Impurity::squared_error) return mass.merit();
  return side_merit(mass.positive - mass.negative, mass.total(), impurity);
}

Cut find_cut(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
             std::span<const Weight> weights, bool fine, Impurity impurity) {
  if (!fine && impurity == Impurity::entropy) impurity = Impurity::squared_error;
  thread_local Buffer<float> value_buffer;
  thread_local Buffer<uint16_t> bin_buffer;
  float* values = value_buffer.reserve(table.size());
  uint16_t* bins = bin_buffer.reserve(table.size());
  const ValueRange range = feature_values(kind, feature, table, values);
  if (kind != FeatureKind::lbp) {
    return (fine ? cut_values<kFineBins> : cut_values<kCoarseBins>)(values, range, bins, weights,
                                                                    table.positives(), impurity);
  }
  bin_values(values, table.size(), 0, 1, bins);
  return cut_codes({bins, weights, table.positives()}, fine, impurity);
}

}  // namespace haarrier
