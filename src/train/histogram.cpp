#include "train/histogram.h"

#include <cmath>
#include <numeric>

#include "train/table_kernels.h"

namespace haarrier {
namespace {

constexpr int kCoarseBins = 64;
constexpr int kFineBins = 1024;
constexpr int kLbpCodes = 256;

// The rows that the next feature reads. Tables outgrow the core's own caches, and the way to the shared one
// is idle while bins are filled.
class RowsAhead {
 public:
  RowsAhead() = default;
  RowsAhead(const FlatSplit& feature, const SampleTable& table) {
    for (const int32_t corner : std::span(feature.corners).first(feature.weights[2] == 0 ? 8 : 12)) {
      const uint32_t* row = table.row(corner);
      if (std::find(rows_.begin(), rows_.begin() + count_, row) == rows_.begin() + count_)
        rows_[count_++] = row;
    }
  }

  void fetch(size_t sample) const {
    for (int i = 0; i < count_; ++i) __builtin_prefetch(rows_[i] + sample, 0, 2);
  }

 private:
  std::array<const uint32_t*, 12> rows_{};
  int count_ = 0;
};

// Not inlined, or GCC runs out of registers in the loop.
template <int Bins>
[[gnu::noinline]] std::array<Weight, Bins> fill_bins(const uint16_t* bins, const Weight* weights,
                                                     size_t first, size_t end, const RowsAhead& ahead) {
  // Samples take turns among copies, as those in one bin would wait on each other.
  constexpr size_t kCopies = Bins == kCoarseBins ? 2 : 1;
  std::array<std::array<Weight, Bins>, kCopies> copies{};
  for (bins += first, weights += first; first + kTableColumnsAtOnce <= end; first += kTableColumnsAtOnce) {
    ahead.fetch(first);
    for (size_t i = 0; i < kTableColumnsAtOnce; ++i) copies[i % kCopies][*bins++] += *weights++;
  }
  for (; first < end; ++first) copies[0][*bins++] += *weights++;
  std::array<Weight, Bins> sums;
  for (int bin = 0; bin < Bins; ++bin) {
    sums[bin] = 0;
    for (const auto& copy : copies) sums[bin] += copy[bin];
  }
  return sums;
}

template <int Bins>
struct Histogram {
  std::array<Weight, Bins> positive;
  std::array<Weight, Bins> negative;

  Histogram(const uint16_t* bins, std::span<const Weight> weights, size_t positives,
            const RowsAhead& ahead = {})
      : positive(fill_bins<Bins>(bins, weights.data(), 0, positives, ahead)),
        negative(fill_bins<Bins>(bins, weights.data(), positives, weights.size(), ahead)) {}

  Mass at(int bin) const { return {1.0 * positive[bin], 1.0 * negative[bin]}; }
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

// The cuts after each bin, with the bins in the order `bin_at(0)`, `bin_at(1)`...
template <int Bins>
class Cuts {
 public:
  template <typename BinAt = std::identity>
  Cuts(const Histogram<Bins>& histogram, Impurity impurity, const BinAt& bin_at = {}) {
    Weight positive = 0;
    Weight negative = 0;
    for (int i = 0; i < Bins; ++i) {
      lefts_[2 * i] = static_cast<int32_t>(positive += histogram.positive[bin_at(i)]);
      lefts_[2 * i + 1] = static_cast<int32_t>(negative += histogram.negative[bin_at(i)]);
    }
    if (impurity == Impurity::squared_error) {
      best_merit_ = squared_merits(lefts_.data(), Bins, merits_.data());
      return;
    }
    for (int i = 0; i < Bins; ++i) {
      const Mass right{positive - left(i).positive, negative - left(i).negative};
      const bool splits = left(i).total() > 0 && right.total() > 0;
      merits_[i] = splits ? merit_of(left(i), impurity) + merit_of(right, impurity) : 0;
      best_merit_ = std::max(best_merit_, merits_[i]);
    }
  }

  double best_merit() const { return best_merit_; }

  // The number of bins on the left. A cut that could lie anywhere in a gap of empty bins goes in its middle.
  int best_length() const {
    if (best_merit_ == 0) return 0;
    const auto length = static_cast<int>(std::ranges::find(merits_, best_merit_) - merits_.begin()) + 1;
    int gap_end = length;
    while (gap_end < Bins && left(gap_end).total() == left(gap_end - 1).total()) ++gap_end;
    return (length + gap_end) / 2;
  }

 private:
  Mass left(int bin) const { return {1.0 * lefts_[2 * bin], 1.0 * lefts_[2 * bin + 1]}; }

  std::array<int32_t, 2 * Bins> lefts_;
  std::array<double, Bins> merits_;
  double best_merit_ = 0;
};

// Nearly as good as the best set, without sorting: codes that lean more to the negatives than the whole go
// left.
double estimate_on_codes(const Histogram<kLbpCodes>& histogram, Impurity impurity) {
  const int64_t positives = std::accumulate(histogram.positive.begin(), histogram.positive.end(), Weight{0});
  const int64_t negatives = std::accumulate(histogram.negative.begin(), histogram.negative.end(), Weight{0});
  int64_t left_positive = 0;
  int64_t left_negative = 0;
  for (int code = 0; code < kLbpCodes; ++code) {
    const int64_t goes_left = histogram.positive[code] * negatives < histogram.negative[code] * positives;
    left_positive += goes_left * histogram.positive[code];
    left_negative += goes_left * histogram.negative[code];
  }
  return merit_of({1.0 * left_positive, 1.0 * left_negative}, impurity) +
         merit_of({1.0 * (positives - left_positive), 1.0 * (negatives - left_negative)}, impurity);
}

Cut cut_codes(const Histogram<kLbpCodes>& histogram, Impurity impurity) {
  std::array<std::pair<double, int>, kLbpCodes> order;
  for (int code = 0; code < kLbpCodes; ++code) order[code] = {histogram.at(code).mean(), code};
  std::sort(order.begin(), order.end());
  const Cuts<kLbpCodes> cuts(histogram, impurity, [&](int i) { return order[i].second; });
  Cut cut{cuts.best_merit()};
  for (const auto& [mean, code] : std::span(order).first(cuts.best_length()))
    cut.left_codes[code / 32] |= 1U << code % 32;
  return cut;
}

// Each sample's bin, which for LBP is its code.
struct Binned {
  const uint16_t* bins = nullptr;  // Null if all samples have one value.
  float low = 0;
  float scale = 1;
};

Binned bin_samples(FeatureKind kind, const FlatSplit& feature, const SampleTable& table, int bin_count) {
  thread_local Buffer<float> value_buffer;
  thread_local Buffer<uint16_t> bin_buffer;
  float* values = value_buffer.reserve(table.size());
  uint16_t* bins = bin_buffer.reserve(table.size());
  const auto [low, high] = feature_values(kind, feature, table, values);
  const float scale = kind == FeatureKind::lbp ? 1 : (static_cast<float>(bin_count) - 0.5F) / (high - low);
  if (!(scale < 1e30F)) return {};
  bin_values(values, table.size(), low, scale, bins);
  return {bins, low, scale};
}

}  // namespace

double merit_of(const Mass& mass, Impurity impurity) {
  if (impurity == Impurity::squared_error) return mass.merit();
  return side_merit(mass.positive - mass.negative, mass.total(), impurity);
}

Cut find_cut(FeatureKind kind, const FlatSplit& feature, const SampleTable& table,
             std::span<const Weight> weights, Impurity impurity) {
  const auto [bins, low, scale] = bin_samples(kind, feature, table, kFineBins);
  if (!bins) return {};
  if (kind == FeatureKind::lbp) return cut_codes({bins, weights, table.positives()}, impurity);
  const Cuts<kFineBins> cuts({bins, weights, table.positives()}, impurity);
  return {cuts.best_merit(), low + static_cast<float>(cuts.best_length()) / scale};
}

void estimate_merits(FeatureKind kind, std::span<const FlatSplit> features, const SampleTable& table,
                     std::span<const Weight> weights, Impurity impurity, std::span<double> merits) {
  if (impurity == Impurity::entropy) impurity = Impurity::squared_error;
  for (size_t i = 0; i < features.size(); ++i) {
    const uint16_t* bins = bin_samples(kind, features[i], table, kCoarseBins).bins;
    if (!bins) {
      merits[i] = 0;
    } else if (kind == FeatureKind::lbp) {
      merits[i] = estimate_on_codes({bins, weights, table.positives()}, impurity);
    } else {
      const RowsAhead ahead = i + 1 < features.size() ? RowsAhead(features[i + 1], table) : RowsAhead();
      merits[i] = Cuts<kCoarseBins>({bins, weights, table.positives(), ahead}, impurity).best_merit();
    }
  }
}

}  // namespace haarrier
