#include "train/network_kernels.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/network_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {

using Reals = hn::CappedTag<float, kMemberUnits>;
constexpr int kLanes = hn::MaxLanes(Reals());
constexpr int kVectors = kMemberUnits / kLanes;

void weigh_inputs(const float* inputs, size_t count, const float* weights, float* sums) {
  const Reals d;
  // Four totals for each unit, so that additions need not wait for each other.
  hn::Vec<Reals> totals[4][kVectors];
  HAARRIER_EACH(k, 4) HAARRIER_EACH(v, kVectors) totals[k][v] = hn::Zero(d);
  for (size_t i = 0; i < count; i += 4) {
    HAARRIER_EACH(k, 4) HAARRIER_EACH(v, kVectors) {
      const auto weight = hn::Load(d, weights + (i + k) * kMemberUnits + v * kLanes);
      totals[k][v] = hn::Add(totals[k][v], hn::Mul(hn::Set(d, inputs[i + k]), weight));
    }
  }
  HAARRIER_EACH(v, kVectors) {
    hn::StoreU(hn::Add(hn::Add(totals[0][v], totals[1][v]), hn::Add(totals[2][v], totals[3][v])), d,
               sums + v * kLanes);
  }
}

void adjust_weights(const float* inputs, size_t count, const float* changes, float decay, float* weights) {
  const Reals d;
  hn::Vec<Reals> change[kVectors];
  HAARRIER_EACH(v, kVectors) change[v] = hn::LoadU(d, changes + v * kLanes);
  for (size_t i = 0; i < count; ++i) {
    const auto input = hn::Set(d, inputs[i]);
    HAARRIER_EACH(v, kVectors) {
      float* at = weights + i * kMemberUnits + v * kLanes;
      hn::Store(hn::Add(hn::Mul(hn::Load(d, at), hn::Set(d, decay)), hn::Mul(input, change[v])), d, at);
    }
  }
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void weigh_inputs(const float* inputs, size_t count, const float* weights, float* sums) {
  HAARRIER_KERNEL(weigh_inputs)(inputs, count, weights, sums);
}

void adjust_weights(const float* inputs, size_t count, const float* changes, float decay, float* weights) {
  HAARRIER_KERNEL(adjust_weights)(inputs, count, changes, decay, weights);
}

}  // namespace haarrier
#endif
