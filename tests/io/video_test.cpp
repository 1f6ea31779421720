#include "haarrier/video.h"

#include <gmock/gmock.h>

#include <thread>

#include "haarrier/error.h"
#include "io/file.h"
#include "io/video/source.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::HasSubstr;

std::vector<Frame> frames_of(const fs::path& path, const VideoOptions& options = {}) {
  std::vector<Frame> frames;
  VideoReader reader(path, options);
  for (Frame frame; reader.read(frame);) frames.push_back(frame);
  return frames;
}

class Video : public testing::Test {
 protected:
  // Ten frames a second, of a picture that is orange on the left and black on the right.
  fs::path make(const std::string& name, const std::string& options) {
    const std::string line =
        "ffmpeg -v error -f lavfi -i color=0xe08020:64x48:10:d=2,format=rgb24,drawbox=x=32:c=black:t=fill " +
        options + " \"$0\"";
    const test::CommandResult result = test::run_command({"sh", "-c", line, folder / name});
    EXPECT_EQ(result.status, 0) << result.err;
    return folder / name;
  }

  test::TempDir folder;
};

TEST_F(Video, HasTheSameLevelsWhateverItsDepthRangeAndSize) {
  for (const char* options :
       {"-pix_fmt yuv420p", "-pix_fmt yuvj420p", "-pix_fmt yuv422p10le", "-c:v png",
        "-c:v rawvideo -pix_fmt yuyv422", "-vf scale=out_range=full -color_range pc -pix_fmt yuv420p10le",
        "-s 65x47 -pix_fmt yuv444p"}) {
    SCOPED_TRACE(options);
    const fs::path path = make("a.mkv", std::string("-y -frames 2 ") + options);
    const Frame frame = frames_of(path, {.color = true}).at(1);
    EXPECT_NEAR(frame.gray.row(20)[10], 0.299 * 0xe0 + 0.587 * 0x80 + 0.114 * 0x20, 2);
    EXPECT_LE(frame.gray.row(20)[55], 1);
    const uint8_t* pixel = frame.color.row(frame.color.height - 1) + 30;
    EXPECT_LE(std::abs(pixel[0] - 0xe0) + std::abs(pixel[1] - 0x80) + std::abs(pixel[2] - 0x20), 8);
    EXPECT_EQ(frames_of(path).at(1).gray, frame.gray);
  }
  const Frame exact = frames_of(folder / "a.mkv", {.color = true, .decoding = GrayDecoding::exact}).at(0);
  EXPECT_EQ(exact.gray, to_gray(exact.color));
}

TEST_F(Video, KeepsItsFirstSizeAndItsLevelsWhenTheSizeChanges) {
  const std::string first = read_file(make("a.m2v", "-frames 4"));
  const std::string second = read_file(make("b.m2v", "-frames 4 -s 128x96"));
  const std::vector<Frame> frames = frames_of(folder.write("c.m2v", first + second));
  ASSERT_GT(frames.size(), 5);
  EXPECT_EQ(frames.back().gray.size(), (Size{64, 48}));
  EXPECT_NEAR(frames.back().gray.row(20)[10], frames[0].gray.row(20)[10], 1);
  EXPECT_TRUE(std::ranges::is_sorted(frames, {}, &Frame::time));
}

TEST_F(Video, KeepsTrueTimesUnderAnyName) {
  const std::vector<Frame> frames =
      frames_of(make("-pipe:1 %d.mp4", "-vf \"select='lt(n,2)+eq(n,7)+eq(n,19)'\" -vsync vfr"));
  ASSERT_EQ(frames.size(), 4);
  EXPECT_EQ(frames[3].number, 3);
  EXPECT_THAT((std::vector{frames[0].time, frames[1].time, frames[2].time, frames[3].time}),
              testing::ElementsAre(0, 0.1, 0.7, 1.9));
}

TEST_F(Video, IsTurnedUpright) {
  // A phone's quarter turn, in the matrix of the track's header.
  std::string bytes = read_file(make("a.mp4", "-frames 1"));
  bytes.replace(bytes.find("tkhd") + 44, 20, std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xff\xff\0\0\0\0\0\0", 20));
  const GrayImage image = frames_of(folder.write("b.mp4", bytes)).at(0).gray;
  EXPECT_EQ(image.size(), (Size{48, 64}));
  EXPECT_GT(image.row(5)[24], image.row(60)[24] + 100);
}

TEST_F(Video, ThatIsCutOffGivesItsFramesAndThenAnError) {
  for (const char* name : {"a.mkv", "a.mov", "a.avi"}) {
    const std::string bytes =
        read_file(make(name, "-c:v mjpeg -vf noise=alls=30:allf=t -movflags +faststart"));
    VideoReader reader(folder.write(name, bytes.substr(0, bytes.size() * 2 / 3)));
    Frame frame;
    const auto read_all = [&] {
      while (reader.read(frame)) {
      }
    };
    EXPECT_THAT(read_all, testing::ThrowsMessage<Error>(HasSubstr("cut off"))) << name;
    EXPECT_GT(frame.number, 5);
    EXPECT_FALSE(reader.read(frame));
  }
  EXPECT_THROW(VideoReader(folder.write("text.mp4", "hello")), Error);
}

TEST_F(Video, DropsLateFramesOnlyIfLive) {
  const fs::path path = make("a.mkv", "");
  EXPECT_EQ(frames_of(path).size(), 20);
  VideoReader reader(path, {.live = true});
  Frame frame;
  int count = 0;
  for (; reader.read(frame); ++count) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_LT(count, 20);
  EXPECT_EQ(frame.number, 19);
}

TEST_F(Video, IsWrittenAtItsPaceAndOnlyWhenFinished) {
  const fs::path path = folder.write("out:1.mp4", "old");
  const VideoInfo like{.size = {33, 21}, .frame_rate = 30000.0 / 1001};
  VideoWriter(path, like).write(RgbImage(like.size));
  EXPECT_EQ(read_file(path), "old");

  VideoWriter writer(path, like);
  for (const int slot : {0, 1, 2, 3, 30}) writer.write(RgbImage(like.size, 8 * slot), slot / like.frame_rate);
  EXPECT_THROW(writer.write(RgbImage({5, 5})), Error);
  writer.finish();
  const std::vector<Frame> frames = frames_of(path);
  ASSERT_EQ(frames.size(), 5);
  EXPECT_EQ(frames[4].gray.size(), (Size{34, 22}));
  EXPECT_NEAR(frames[4].gray.row(5)[5], 240, 3);
  EXPECT_THAT(frames[4].time, DoubleNear(1.001, 1e-5));
  EXPECT_THAT(VideoReader(path).info().frame_rate, DoubleNear(like.frame_rate, 1e-5));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Video, BeingWrittenIsNotTakenForALeftover) {
  const VideoInfo like{.size = {32, 32}};
  VideoWriter writer(folder / "a.mkv", like);
  writer.write(RgbImage(like.size));
  const fs::path draft = *fs::directory_iterator(folder.path());
  fs::last_write_time(draft, fs::last_write_time(draft) - std::chrono::hours(1));
  std::thread([&] { check_writable(folder / "b.mkv"); }).join();  // As another run into this folder would.
  EXPECT_TRUE(fs::exists(draft));
  writer.finish();
  EXPECT_EQ(frames_of(folder / "a.mkv").size(), 1);
}

TEST(VideoSources, AreNamedWithoutSecrets) {
  EXPECT_EQ(without_secrets("rtsp://me:p@s/s#1@localhost:554/a"), "rtsp://me:***@localhost:554/a");
  EXPECT_EQ(without_secrets("http://localhost/v?user=me&pwd=abc&size=2"),
            "http://localhost/v?user=me&pwd=***&size=2");
  EXPECT_EQ(without_secrets("http://localhost:80/a@b.mp4"), "http://localhost:80/a@b.mp4");
  EXPECT_EQ(without_secrets("a:b@key=c.mp4"), "a:b@key=c.mp4");
}

}  // namespace
}  // namespace haarrier
