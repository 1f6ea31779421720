#include "io/checksum.h"

#include <libdeflate.h>

namespace haarrier {

uint32_t checksum_of(const void* bytes, size_t size, uint32_t before) {
  // A null pointer, as an empty vector has, would start the sum afresh.
  return size == 0 ? before : libdeflate_crc32(before, bytes, size);
}

}  // namespace haarrier
