#pragma once
#include <gmock/gmock.h>

#include "support/command.h"
#include "support/files.h"

namespace haarrier::test {

/// A folder in which OpenCV's tools are run.
class Workbench {
 protected:
  /// `line` is a tool's name without "opencv_", and its flags.
  CommandResult run(std::string_view line) const;
  /// Returns all that it printed.
  std::string succeed(const std::string& line) const;

  TempDir folder;
};

/// Starts with 60 owls in info.txt and pos.vec, and three backgrounds in an untidy bg.txt.
class Tools : public testing::Test, public Workbench {
 protected:
  void SetUp() override;

  const std::string inputs = " -vec pos.vec -bg bg.txt ";
  const std::string train = "traincascade -data out -numPos 60 -numNeg 200 -numStages 2" + inputs;
};

}  // namespace haarrier::test
