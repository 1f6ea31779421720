#include "support/files.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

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

TempDir::TempDir() {
  std::string name = fs::temp_directory_path() / "haarrier-test-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace haarrier::test
