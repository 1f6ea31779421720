#include <gmock/gmock.h>

#include "io/draft.h"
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
  const Draft in_use(folder / "other.xml", /*needs_name=*/true);
  in_use.write("half");
  const auto users = folder.write("notes.tmp", "mine");
  check_writable(folder / "model.xml");
  EXPECT_FALSE(is_file(abandoned));
  EXPECT_TRUE(is_file(in_use.name()));
  EXPECT_TRUE(is_file(users));
}

TEST(Drafts, OfAPrivateFileArePrivateFromTheStart) {
  using std::filesystem::perms;
  const test::TempDir folder;
  const auto path = folder.write("model.xml", "old");
  permissions(path, perms::owner_read);
  Draft draft(path, /*needs_name=*/true);
  EXPECT_EQ(status(draft.name()).permissions(), perms::owner_read | perms::owner_write);
  draft.publish(Flush::always);
  EXPECT_EQ(status(path).permissions(), perms::owner_read);
}

}  // namespace
}  // namespace haarrier
