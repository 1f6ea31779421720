#include "train/sample_table.h"

#include "base/parallel.h"
#include "train/table_kernels.h"

namespace haarrier {
namespace {

constexpr size_t kSamplesPerJob = 128;

}  // namespace

void EncodedSamples::assign(const FeatureSpace& space, const Patches& positives, const Patches& negatives,
                            int threads) {
  positives_ = positives.size();
  entry_count_ = space.entry_count();
  gains_.resize(positives.size() + negatives.size());
  entries_.reserve(size() * entry_count_);
  parallel_for(divide_up(size(), kSamplesPerJob), threads, [&](size_t job) {
    for (size_t i = job * kSamplesPerJob; i < std::min(size(), (job + 1) * kSamplesPerJob); ++i) {
      gains_[i] = space.encode(i < positives_ ? positives[i] : negatives[i - positives_],
                               &entries_[i * entry_count_]);
    }
  });
}

void SampleTable::assign(const EncodedSamples& samples, std::span<const uint32_t> chosen, int threads) {
  size_ = chosen.size();
  positives_ = std::lower_bound(chosen.begin(), chosen.end(), samples.positives()) - chosen.begin();
  const size_t padded = round_up(size_, kTableColumnsAtOnce);
  // An odd number of cache lines, so that rows do not compete for the same sets.
  stride_ = (padded / kTableColumnsAtOnce | 1) * kTableColumnsAtOnce;
  entries_.reserve(stride_ * round_up(samples.entry_count(), 4));
  gains_.reserve(padded);
  parallel_for(divide_up(padded, kSamplesPerJob), threads, [&](size_t job) {
    const size_t end = std::min(padded, (job + 1) * kSamplesPerJob);
    for (size_t first = job * kSamplesPerJob; first < end; first += kTableColumnsAtOnce) {
      std::array<size_t, kTableColumnsAtOnce> starts{};
      for (size_t i = 0; i < starts.size(); ++i) {
        const size_t sample = chosen[std::min(first + i, size_ - 1)];
        starts[i] = sample * samples.entry_count();
        gains_[first + i] = samples.gain(sample);
      }
      copy_to_columns(samples.entries(), starts.data(), samples.entry_count(), &entries_[first], stride_);
    }
  });
}

}  // namespace haarrier
