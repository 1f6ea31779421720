#pragma once
#include <string>
#include <string_view>

#include "train/chain_state.h"

// A checkpoint is the line "haarrier checkpoint", a version of 4 bytes, a body, and the CRC-32 of all that.
// Numbers are little-endian, and each list follows its length.
namespace haarrier {

/// Tells one training from another.
struct Fingerprint {
  uint32_t data = 0;
  uint32_t options = 0;
};

/// Of everything that decides the model. The scenes must have their checksums.
Fingerprint fingerprint_of(std::span<const LazyScene* const> scenes, const TrainOptions& options);

struct Checkpoint {
  Fingerprint fingerprint;
  ChainState state;
};

std::string encode_checkpoint(const Fingerprint& fingerprint, const ChainState& state);

/// Whether the bytes are a checkpoint, sound or not, or the start of one.
bool looks_like_checkpoint(std::string_view bytes);

/// Throws Error, with no place, unless the bytes are a whole and consistent checkpoint of this version.
Checkpoint parse_checkpoint(std::string_view bytes);
/// The same for the body alone, which has no checksum.
Checkpoint parse_checkpoint_body(std::string_view body);

}  // namespace haarrier
