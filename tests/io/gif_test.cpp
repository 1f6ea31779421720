#include "haarrier/image_file.h"
#include "io/file.h"
#include "io/helpers.h"
#include "io/image/folder.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

TEST(Gif, FirstFrameDecodesAsInFfmpegWhateverItsName) {
  const test::TempDir dir;
  // The noise fills the table of codes several times.
  const std::string picture = "testsrc=size=201x150:duration=0.1,noise=alls=30";
  ASSERT_EQ(
      test::run_command({"ffmpeg", "-f", "lavfi", "-i", picture, "-f", "gif", "a.jpg"}, dir.path()).status,
      0);
  ASSERT_EQ(
      test::run_command({"ffmpeg", "-f", "gif", "-i", "a.jpg", "-frames", "1", "a.ppm"}, dir.path()).status,
      0);
  EXPECT_EQ(read_image_size(dir / "a.jpg"), (Size{201, 150}));
  EXPECT_TRUE(read_rgb(dir / "a.jpg").pixels == read_rgb(dir / "a.ppm").pixels);
  EXPECT_TRUE(is_image_file(dir / "a.jpg"));
  EXPECT_FALSE(is_image_file(dir.write("clip.gif", read_file(dir / "a.jpg"))) ||
               has_image_extension("clip.gif"));
  EXPECT_ERROR(read_gray(dir.write("cut.gif", read_file(dir / "a.jpg").substr(0, 3000))), "cut off");
}

}  // namespace
}  // namespace haarrier
