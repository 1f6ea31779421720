#pragma once
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "support/temp_dir.h"

namespace haarrier::test {

std::filesystem::path source_dir();

/// The folder of real data: $HAARRIER_SHARED, or `shared` beside the checkout.
std::filesystem::path shared_dir();

/// A base for tests that need shared_dir(). Without it they skip, but in CI they fail.
class SharedDataTest : public testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace haarrier::test
