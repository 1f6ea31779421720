#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>

#include "io/file.h"
#include "io/machine_memory.h"
#include "support/files.h"

namespace haarrier {
namespace {

TEST(MachineMemory, IsTheLeastOfTheGroupsAbove) {
  const test::TempDir root;
  root.write("proc/meminfo", "MemTotal:  900000 kB\nMemAvailable:  800000 kB\n");
  root.write("proc/self/cgroup", "0::/outer/inner\n");
  root.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  root.write("sys/fs/cgroup/outer/memory.max", "300000000\n");
  EXPECT_EQ(machine_memory(root.path()).limit, 300e6);
  EXPECT_EQ(machine_memory(root.path()).free, 800000 * 1024.0);
  EXPECT_EQ(machine_memory(root.path()).default_budget(), 150e6);
}

TEST(MachineMemory, IsFoundInAContainerOfTheFirstVersion) {
  const test::TempDir root;
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "200000000\n");
  EXPECT_EQ(machine_memory(root.path()).limit, 200e6);
}

TEST(Drafts, ThoseOfKilledWritersAreClearedAndNoOthers) {
  const test::TempDir folder;
  const auto abandoned = folder.write(".haarrier-1-0.tmp", "half");
  const auto in_use = folder.write(".haarrier-2-0.tmp", "half");
  const auto users = folder.write("notes.tmp", "mine");
  const int writer = open(in_use.c_str(), O_WRONLY);
  ASSERT_EQ(flock(writer, LOCK_EX), 0);
  check_writable(folder / "model.xml");
  close(writer);
  EXPECT_FALSE(is_file(abandoned));
  EXPECT_TRUE(is_file(in_use));
  EXPECT_TRUE(is_file(users));
}

}  // namespace
}  // namespace haarrier
