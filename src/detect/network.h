#pragma once
#include <span>

#include "haarrier/extras.h"

namespace haarrier {

/// Fills `outputs` with the network's, for as many inputs as it has.
void run_network(const Network& network, const uint8_t* inputs, std::span<float> outputs);

}  // namespace haarrier
