#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/targets.h"

namespace {

const haarrier::test::FuzzTarget& chosen_target() {
  const char* name = std::getenv("HAARRIER_FUZZ_TARGET");
  for (const auto& target : haarrier::test::fuzz_targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("set HAARRIER_FUZZ_TARGET to the name of a folder in tests/fuzz/inputs");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
