#include "train/network_trainer.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/buffer.h"
#include "train/network_kernels.h"

namespace haarrier {
namespace {

constexpr float kInputScale = 1.0F / 255;
constexpr float kWeightDecay = 1e-3F;
constexpr size_t kMostOutputs = 4;

struct Example {
  const uint8_t* values;
  const float* targets;
};

struct Lesson {
  std::vector<Example> examples;
  std::vector<float> means;
  size_t outputs;
  NetworkOptions options;
};

Lesson prepare(std::span<const Examples> parts, const NetworkOptions& options) {
  Lesson lesson{.outputs = parts[0].outputs, .options = options};
  std::vector<uint64_t> sums(parts[0].inputs);
  for (const Examples& part : parts) {
    for (size_t i = 0; i < part.size(); ++i) {
      const Example& example = lesson.examples.emplace_back(
          Example{&part.values[i * part.inputs], &part.targets[i * part.outputs]});
      for (size_t k = 0; k < sums.size(); ++k) sums[k] += example.values[k];
    }
  }
  for (const uint64_t sum : sums)
    lesson.means.push_back(static_cast<float>(sum) / static_cast<float>(lesson.examples.size()));
  return lesson;
}

class Member {
 public:
  Member(const Lesson& lesson, Random random)
      : lesson_(lesson),
        random_(random),
        count_(lesson.means.size()),
        weights_(count_ * kMemberUnits),
        inputs_(count_) {
    for (size_t i = 0; i < count_ * kMemberUnits; ++i) weights_[i] = static_cast<float>(random_.within(0.03));
    for (size_t output = 0; output < lesson.outputs; ++output) {
      for (size_t unit = 0; unit < kMemberUnits; ++unit)
        outputs_[output][unit] = (unit >> output & 1) != 0 ? 0.25F : -0.25F;
    }
    dropout_ = lesson.options.gives_log_odds ? 0.2 : 0;
  }

  void take_steps(size_t first, size_t count) {
    const float first_rate = lesson_.options.gives_log_odds ? 0.02F : 0.004F;
    const size_t steps = lesson_.options.steps;
    Random random = random_;
    for (size_t step = first; step < std::min(first + count, steps); ++step) {
      const float rate = first_rate * static_cast<float>(steps - step) / static_cast<float>(steps);
      pending_decay_ *= 1 - rate * kWeightDecay;
      learn(lesson_.examples[random.below(lesson_.examples.size())], rate, random);
    }
    random_ = random;
  }

  float weight(size_t unit, size_t input) const {
    return weights_[input * kMemberUnits + unit] * kInputScale;
  }
  float bias(size_t unit) const { return biases_[unit]; }
  /// The last is the output's bias.
  float output_weight(size_t output, size_t unit) const { return outputs_[output][unit]; }

 private:
  // Some cells are hidden at random, so that no one part of an object decides.
  void read(const Example& example, Random& random) {
    const auto kept = static_cast<float>(kInputScale / (1 - dropout_));
    float* __restrict inputs = inputs_.data();
    const float* __restrict means = lesson_.means.data();
    const uint8_t* __restrict values = example.values;
    for (size_t cell = 0; cell < count_; cell += Refiner::kInputsPerCell) {
      const float scale = random.chance(dropout_) ? 0 : kept;
      for (size_t i = 0; i < Refiner::kInputsPerCell; ++i)
        inputs[cell + i] = (static_cast<float>(values[cell + i]) - means[cell + i]) * scale;
    }
  }

  // The slope of the loss, which is negligible for most examples once the network knows them.
  float error_of(float output, float target) const {
    if (lesson_.options.gives_log_odds) return static_cast<float>(1 / (1 + std::exp(-1.0 * output))) - target;
    return std::clamp(output - target, -0.5F, 0.5F);
  }

  void learn(const Example& example, float rate, Random& random) {
    read(example, random);
    std::array<float, kMemberUnits> activity{};
    weigh_inputs(inputs_.data(), count_, weights_.data(), activity.data());
    for (size_t unit = 0; unit < kMemberUnits; ++unit)
      activity[unit] = std::max(activity[unit] + biases_[unit], 0.0F);

    std::array<float, kMemberUnits> changes{};
    for (size_t output = 0; output < lesson_.outputs; ++output) {
      auto& weights = outputs_[output];
      float value = weights[kMemberUnits];
      for (size_t unit = 0; unit < kMemberUnits; ++unit) value += weights[unit] * activity[unit];
      const float error = error_of(value, example.targets[output]);
      if (lesson_.options.gives_log_odds && std::abs(error) < 0.003F) return;
      for (size_t unit = 0; unit < kMemberUnits; ++unit) {
        if (activity[unit] > 0) changes[unit] -= rate * error * weights[unit];
        weights[unit] = weights[unit] * pending_decay_ - 0.1F * rate * error * activity[unit];
      }
      weights[kMemberUnits] -= rate * error;
    }
    for (size_t unit = 0; unit < kMemberUnits; ++unit) biases_[unit] += changes[unit];
    adjust_weights(inputs_.data(), count_, changes.data(), std::exchange(pending_decay_, 1), weights_.data());
  }

  const Lesson& lesson_;
  Random random_;
  size_t count_;
  double dropout_ = 0;
  float pending_decay_ = 1;
  Buffer<float> weights_;
  Buffer<float> inputs_;
  std::array<float, kMemberUnits> biases_{};
  std::array<std::array<float, kMemberUnits + 1>, kMostOutputs> outputs_{};
};

// One network that gives the members' mean, with weights of 8 bits that take the inputs as they come.
Network combine(std::span<const std::optional<Member>> members, const Lesson& lesson) {
  const size_t units = members.size() * kMemberUnits;
  const size_t inputs = lesson.means.size();
  const auto weight = [&](size_t unit, size_t input) {
    return members[unit / kMemberUnits]->weight(unit % kMemberUnits, input);
  };
  float largest = 1e-12F;
  for (size_t i = 0; i < units * inputs; ++i)
    largest = std::max(largest, std::abs(weight(i % units, i / units)));

  Network network{.weight_scale = largest / INT8_MAX};
  for (size_t unit = 0; unit < units; ++unit) {
    double bias = members[unit / kMemberUnits]->bias(unit % kMemberUnits);
    for (size_t input = 0; input < inputs; ++input) {
      network.weights.push_back(static_cast<int8_t>(std::lrint(weight(unit, input) / network.weight_scale)));
      bias -= 1.0 * network.weights.back() * network.weight_scale * lesson.means[input];
    }
    network.biases.push_back(static_cast<float>(bias));
  }
  const auto share = 1 / static_cast<float>(members.size());
  for (size_t output = 0; output < lesson.outputs; ++output) {
    float bias = 0;
    for (const std::optional<Member>& member : members) {
      for (size_t unit = 0; unit < kMemberUnits; ++unit)
        network.outputs.push_back(share * member->output_weight(output, unit));
      bias += share * member->output_weight(output, kMemberUnits);
    }
    network.outputs.push_back(bias);
  }
  return network;
}

}  // namespace

Network train_network(std::span<const Examples> parts, const NetworkOptions& options, Random random) {
  const Lesson lesson = prepare(parts, options);
  std::vector<std::optional<Member>> members(options.members);
  for (size_t i = 0; i < members.size(); ++i) members[i].emplace(lesson, random.fork(i));
  // In rounds, so that the caller's thread never waits long for the others.
  constexpr size_t kStepsAtOnce = 10'000;
  for (size_t step = 0; step < options.steps; step += kStepsAtOnce)
    options.workers.for_each(members.size(), [&](size_t i) { members[i]->take_steps(step, kStepsAtOnce); });
  return combine(members, lesson);
}

}  // namespace haarrier
