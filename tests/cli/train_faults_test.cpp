#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "haarrier/cascade_file.h"
#include "support/command.h"
#include "support/files.h"
#include "support/owls.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class TrainFaults : public testing::Test {
 protected:
  void SetUp() override {
    test::write_owls(folder.path(), 20);
    fs::create_directory(folder / "out");
  }

  /// The script has the command as "$@".
  test::CommandResult run(const std::string& script) const {
    return test::run_command(
        {"sh", "-c", script, "sh", HAARRIER_COMMAND, "train", "owls.txt", "-o", "out/m.xml", "--effort=fast",
         "--window=12x12", "--stages=8", "--refiner=no", "--mirror=yes"},
        folder.path());
  }

  /// Sends the signal once the command has written a new checkpoint.
  test::CommandResult signal(std::string_view name) const {
    return run(fmt::format(R"(touch start; "$@" &
        until find out -name '*.checkpoint' -newer start | grep -q . || ! kill -0 $!; do sleep 0.005; done
        kill -{} $!; wait $!)",
                           name));
  }

  std::set<std::string> outputs() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder / "out")) names.insert(entry.path().filename());
    return names;
  }

  test::TempDir folder;
  const fs::path model = folder / "out/m.xml";
};

TEST_F(TrainFaults, KillsAFullDiskAndCtrlCLoseNothing) {
  ASSERT_EQ(run(R"("$@")").status, 0);
  const std::string unbroken = read_file(model);
  write_file(model, "an earlier model");

  EXPECT_EQ(signal("KILL").status, 128 + SIGKILL);
  const test::CommandResult interrupted = signal("INT");
  EXPECT_EQ(interrupted.status, 128 + SIGINT);
  EXPECT_THAT(interrupted.err, HasSubstr("resuming after stage"));
  EXPECT_THAT(interrupted.out, HasSubstr("Wrote out/m.interrupted.xml"));
  EXPECT_GE(load_cascade(folder / "out/m.interrupted.xml").stages.size(), 2);

  const test::CommandResult full = run(R"(ulimit -f 4; exec "$@")");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("free some space"));
  EXPECT_EQ(read_file(model), "an earlier model");
  EXPECT_THAT(outputs(), ElementsAre("m.interrupted.xml", "m.xml", "m.xml.checkpoint"));

  const test::CommandResult last = run(R"("$@" --threads 1)");
  EXPECT_THAT(last.err, HasSubstr("resuming after stage"));
  EXPECT_TRUE(read_file(model) == unbroken);
  EXPECT_THAT(outputs(), ElementsAre("m.interrupted.xml", "m.xml"));
}

TEST_F(TrainFaults, CtrlCWritesTheOutputItselfIfThereIsNone) {
  EXPECT_EQ(signal("INT").status, 128 + SIGINT);
  EXPECT_FALSE(load_cascade(model).stages.empty());
}

TEST_F(TrainFaults, NoOutputTakesAnInputsPlace) {
  const std::string list = read_file(folder / "owls.txt");
  for (const char* name : {"out/m.xml", "out/m.xml.checkpoint"}) {
    fs::create_symlink("../owls.txt", folder / name);
    EXPECT_THAT(run(R"("$@")").err, HasSubstr("one of the inputs"));
    fs::remove(folder / name);
  }
  EXPECT_EQ(read_file(folder / "owls.txt"), list);
}

TEST_F(TrainFaults, MemoryIsReadAsPeopleWriteIt) {
  for (const char* amount : {"8", "8M", "8 MB", "8mib", "8192k", "0.0078125G"})
    EXPECT_THAT(run(fmt::format(R"("$@" --memory "{}")", amount)).err, HasSubstr("the budget is 8 MB"))
        << amount;
  for (const char* amount : {"", "lots", "0", "-1G", "1,5G", "8 bits", "nan"})
    EXPECT_EQ(run(fmt::format(R"("$@" --memory "{}")", amount)).status, 2) << amount;
}

}  // namespace
}  // namespace haarrier
