#pragma once
#include <cstddef>

namespace haarrier::test {

/// How often this thread has called operator new. Using it replaces that operator in the whole program.
size_t allocation_count();

}  // namespace haarrier::test
