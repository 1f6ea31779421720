#pragma once
#include "haarrier/train.h"
#include "train/miner.h"
#include "train/positives.h"

// A cascade's late stages lose objects that they were not trained on, the more so the fewer those were. The
// refiner does not, but takes far longer over each window. These choose where one hands over to the other.
namespace haarrier {

/// Sets the soft and the ignored stages: those that lose held-out objects, as far as the refiner can afford.
void hand_over(Trained& trained, std::span<const Object> held_out, bool are_crops, Random random,
               const Workers& workers);

/// Of the false alarms that were mined, stage by stage, keeps up to `count` like those that the refiner will
/// meet.
void choose_false_alarms(const Trained& trained, size_t count, Random random,
                         std::vector<Origin>& false_alarms);

}  // namespace haarrier
