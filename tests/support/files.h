#pragma once
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace haarrier::test {

std::filesystem::path source_dir();

/// The folder of real data: $HAARRIER_SHARED, or `shared` beside the checkout.
std::filesystem::path shared_dir();

/// A base for tests that need shared_dir(). Without it they skip, but in CI they fail.
class SharedDataTest : public testing::Test {
 protected:
  void SetUp() override;
};

/// A new empty folder, removed with its contents at the end of the scope.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Creates a file, and the folders that lead to it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace haarrier::test
