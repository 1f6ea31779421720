#include <gtest/gtest.h>

#include "io/file.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier::test {
namespace {

namespace fs = std::filesystem;

TEST(Install, LeavesAloneOtherProgramsOfTheSameName) {
  const TempDir prefix;
  const fs::path real = prefix.write("bin/opencv_traincascade", "theirs");
  fs::create_symlink("gone", prefix / "bin/opencv_createsamples");
  for (int time = 0; time < 2; ++time) {
    const CommandResult result =
        run_command({HAARRIER_CMAKE, "-DCMAKE_INSTALL_PREFIX=" + prefix.path().native(), "-P",
                     std::string(HAARRIER_BIN) + "/InstallTools.cmake"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(read_file(real), "theirs");
    EXPECT_EQ(fs::read_symlink(prefix / "bin/opencv_createsamples"), "gone");
    EXPECT_EQ(fs::read_symlink(prefix / "bin/opencv_haartraining"), "haarrier");
  }
}

}  // namespace
}  // namespace haarrier::test
