#include "support/files.h"

#include <cstdlib>

namespace haarrier::test {

namespace fs = std::filesystem;

fs::path source_dir() { return HAARRIER_SOURCE_DIR; }

fs::path shared_dir() {
  const char* chosen = std::getenv("HAARRIER_SHARED");
  return chosen ? fs::path(chosen) : source_dir().parent_path() / "shared";
}

void SharedDataTest::SetUp() {
  if (fs::exists(shared_dir() / "data")) return;
  ASSERT_EQ(std::getenv("CI"), nullptr) << shared_dir() << " is missing";
  GTEST_SKIP() << shared_dir() << " is missing";
}

}  // namespace haarrier::test
