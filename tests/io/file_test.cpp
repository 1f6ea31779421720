#include "io/file.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "io/helpers.h"
#include "io/vec.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

ptrdiff_t count_entries(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

TEST(Files, AFullDiskLeavesTheOldFileAndNothingElse) {
  const test::TempDir dir;
  const fs::path path = dir.write("model.xml", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string error = io_test::error_of([&] { write_file(path, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, testing::HasSubstr("free some space"));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(count_entries(dir.path()), 1);
}

TEST(Files, ReplacingKeepsLinksAndPermissions) {
  const test::TempDir dir;
  const fs::path real = dir.write("real", "old");
  fs::permissions(real, fs::perms::owner_all);
  fs::create_symlink(real, dir / "link");
  write_file(dir / "link", "new");
  EXPECT_EQ(read_file(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_all);
}

TEST(Files, PassThroughAPipe) {
  const test::TempDir dir;
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  const std::string sent(200'000, 'x');
  std::thread writer([&] { write_file(dir / "pipe", sent); });
  EXPECT_TRUE(read_file(dir / "pipe") == sent);
  writer.join();
}

TEST(Files, BadPathsAreNamedWithoutATrace) {
  const test::TempDir dir;
  check_writable(dir / "new.xml");
  EXPECT_ERROR(check_writable(dir / "gone/new.xml"), "create its folder first");
  EXPECT_ERROR(check_writable(dir.path()), "name a file");
  EXPECT_ERROR(read_file(dir / "gone"), "gone: no such file");
  EXPECT_ERROR(read_file(dir.path()), "is a folder");
  EXPECT_EQ(count_entries(dir.path()), 0);
}

TEST(Vec, HasOpenCvsLayoutAndIsReadByItsLength) {
  using std::string_literals::operator""s;
  const test::TempDir dir;
  const std::vector samples = {GrayImage({2, 1}, 7), GrayImage({2, 1}, 255)};
  write_vec(dir / "a.vec", samples);
  const std::string bytes = read_file(dir / "a.vec");
  EXPECT_EQ(bytes, "\2\0\0\0\2\0\0\0\0\0\0\0\0\7\0\7\0\0\xff\0\xff\0"s);
  EXPECT_EQ(read_vec(dir / "a.vec").sample(1, {2, 1}).row(0)[1], 255);

  const VecFile cut = read_vec(dir.write("cut.vec", bytes.substr(0, bytes.size() - 1)));
  EXPECT_EQ(cut.promised, 2);
  EXPECT_EQ(cut.pixels, samples[0].pixels);
  EXPECT_EQ(cut.window(Size{1, 2}), (Size{1, 2}));
  EXPECT_ERROR(cut.window(), "2 pixels each, which is not a square");
  EXPECT_ERROR(cut.window(Size{3, 1}), "not 3x1");
  EXPECT_ERROR(read_vec(dir.write("none.vec", bytes.substr(0, 12))),
               "promises 2 samples and the file holds none");
  EXPECT_ERROR(read_vec(dir.write("text.vec", "cat.jpg 1 0 0 5 5")), "is not a .vec file");
  EXPECT_ERROR(write_vec(dir / "b.vec", std::vector{samples[0], GrayImage({1, 2})}), "all of one size");
}

}  // namespace
}  // namespace haarrier
