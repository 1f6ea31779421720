#include "detect/network.h"

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {

// `count` is a multiple of 32.
int32_t dot_product(const int8_t* weights, const uint8_t* inputs, size_t count) {
#if HAARRIER_VECTORS
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<int16_t> words;
  const hn::Repartition<int32_t, decltype(words)> sums;
  auto first = hn::Zero(sums);
  auto second = hn::Zero(sums);
  for (size_t i = 0; i < count; i += hn::Lanes(words)) {
    const auto weight = hn::PromoteTo(words, hn::LoadU(hn::Rebind<int8_t, decltype(words)>(), weights + i));
    const auto input = hn::PromoteTo(words, hn::LoadU(hn::Rebind<uint8_t, decltype(words)>(), inputs + i));
    first = hn::ReorderWidenMulAccumulate(sums, weight, input, first, second);
  }
  return hn::GetLane(hn::SumOfLanes(sums, hn::Add(first, second)));
#else
  int32_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum += weights[i] * inputs[i];
  return sum;
#endif
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

void run_network(const Network& network, const uint8_t* inputs, std::span<float> outputs) {
  const auto dot = HAARRIER_KERNEL(dot_product);
  const size_t units = network.biases.size();
  const size_t count = network.weights.size() / units;
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = network.outputs[i * (units + 1) + units];
  for (size_t unit = 0; unit < units; ++unit) {
    const auto sum = static_cast<float>(dot(&network.weights[unit * count], inputs, count));
    const float activity = std::max(sum * network.weight_scale + network.biases[unit], 0.0F);
    for (size_t i = 0; i < outputs.size(); ++i)
      outputs[i] += activity * network.outputs[i * (units + 1) + unit];
  }
}

}  // namespace haarrier
#endif
