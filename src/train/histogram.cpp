#include "train/histogram.h"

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

struct Prefix {
  double merit = 0;
  int length = 0;
};

// The best number of bins to put on the left, taking them in the order `bin_at(0)`, `bin_at(1)`...
// A cut that could lie anywhere in a gap of empty bins goes in its middle.
template <int Bins, typename BinAt>
Prefix best_prefix(const Histogram<Bins>& histogram, const BinAt& bin_at) {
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
    const double top = balance[i] * balance[i] * right_weight + right_balance * right_balance * weight[i];
    const double bottom = weight[i] * right_weight;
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

Cut cut_codes(const Histogram<kLbpCodes>& histogram, bool fine) {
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
    return {left.merit() + Mass{all.positive - left.positive, all.negative - left.negative}.merit()};
  }
  std::array<std::pair<double, int>, kLbpCodes> order;
  for (int code = 0; code < kLbpCodes; ++code) order[code] = {histogram.at(code).mean(), code};
  std::sort(order.begin(), order.end());
  const Prefix best = best_prefix(histogram, [&](int i) { return order[i].second; });
  Cut cut{best.merit};
  for (int i = 0; i < best.length; ++i) cut.left_codes[order[i].second / 32] |= 1U << order[i].second % 32;
  return cut;
}

template <int Bins>
Cut cut_values(const float* values, ValueRange range, uint16_t* bins, std::span<const Weight> weights,
               size_t positives) {
  const float scale = (Bins - 0.5F) / (range.high - range.low);
  if (!(scale < 1e30F)) return {};
  bin_values(values, weights.size(), range.low, scale, bins);
  const Prefix best = best_prefix(Histogram<Bins>(bins, weights, positives), [](int i) { return i; });
  return {best.merit, range.low + static_cast<float>(best.length) / scale};
}

}  // namespace

Cut find_cut(FeatureKind kind, const Split& feature, const SampleTable& table,
             std::span<const Weight> weights, bool fine) {
  thread_local Buffer<float> value_buffer;
  thread_local Buffer<uint16_t> bin_buffer;
  float* values = value_buffer.reserve(table.size());
  uint16_t* bins = bin_buffer.reserve(table.size());
  const ValueRange range = feature_values(kind, feature, table, values);
  if (kind != FeatureKind::lbp) {
    return (fine ? cut_values<kFineBins> : cut_values<kCoarseBins>)(values, range, bins, weights,
                                                                    table.positives());
  }
  bin_values(values, table.size(), 0, 1, bins);
  return cut_codes({bins, weights, table.positives()}, fine);
}

}  // namespace haarrier
