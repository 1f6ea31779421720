#pragma once
#include <cstddef>
#include <cstdint>

namespace haarrier {

/// The CRC-32 of some bytes, going on from that of the bytes before them.
uint32_t checksum_of(const void* bytes, size_t size, uint32_t before = 0);

}  // namespace haarrier
