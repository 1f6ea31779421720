#include <gmock/gmock.h>

#include <cmath>

#include "detect/network.h"
#include "support/simd.h"
#include "train/logistic_fit.h"
#include "train/network_trainer.h"

namespace haarrier {
namespace {

// Whether the first two cells are alike in brightness, which no linear rule can tell.
Examples alike_or_not(size_t count, Random& random) {
  Examples examples{4 * Refiner::kInputsPerCell, 1};
  std::vector<uint8_t> input(examples.inputs);
  while (examples.size() < count) {
    const bool first = random.chance(0.5);
    const bool second = random.chance(0.5);
    for (size_t i = 0; i < input.size(); ++i)
      input[i] = random.between(0, 80) + ((i < input.size() / 2 ? first : second) ? 150 : 0);
    examples.add(input.data(), {{first == second ? 1.0F : 0.0F}});
  }
  return examples;
}

TEST(Network, LearnsARuleThatIsNotLinearAlikeOnEveryTarget) {
  Random random(1);
  const Examples seen = alike_or_not(500, random);
  const Examples unseen = alike_or_not(200, random);
  std::optional<Network> first;
  int threads = 1;
  test::on_every_simd([&] {
    const Network network =
        train_network({&seen, 1}, {.gives_log_odds = true, .steps = 5000, .workers = {threads++}}, Random(2));
    if (!first) first = network;
    EXPECT_TRUE(network == *first);
    for (size_t i = 0; i < unseen.size(); ++i) {
      float log_odds = 0;
      run_network(network, &unseen.values[i * unseen.inputs], {&log_odds, 1});
      ASSERT_EQ(log_odds > 0, unseen.targets[i] == 1);
    }
  });
}

TEST(LogisticFit, RecoversTheWeightsBehindTheObservations) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    const Triple truth{random.within(2), random.within(2), random.within(2)};
    std::vector<Observation> observations(20000);
    for (auto& [x, is_true] : observations) {
      x = {random.within(2), random.within(2), 1};
      is_true = random.chance(1 / (1 + std::exp(-truth[0] * x[0] - truth[1] * x[1] - truth[2])));
    }
    EXPECT_THAT(fit_logistic(observations, {}, {1, 1, 1}),
                testing::Pointwise(testing::DoubleNear(0.1), truth));
  }
  EXPECT_EQ(fit_logistic({}, {1, 2, 3}, {1, 1, 1}), (Triple{1, 2, 3}));
}

}  // namespace
}  // namespace haarrier
