#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "haarrier/video.h"
#include "io/file.h"
#include "support/command.h"
#include "support/files.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::CommandResult;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

int free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return ntohs(address.sin_port);
}

std::vector<json> lines_of(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

// `serve_live` plays the clip as a camera would, once someone connects.
constexpr const char* kShellHelpers = R"sh(
set -m
H=$0 PORT=$1
await() { for _ in $(seq 600); do "$@" && return; sleep 0.05; done; return 1; }
has_lines() { [ "$(wc -l <"$2")" -ge "$1" ]; }
serve() {
  ffmpeg -nostdin -v quiet "$@" -c copy -listen 1 http://127.0.0.1:$PORT/live &
  SERVER=$!
  trap 'kill -KILL $SERVER' EXIT
  await grep -q "$(printf ':%04X 00000000:0000 0A' "$PORT")" /proc/net/tcp
}
serve_live() { serve -re -stream_loop -1 -i clip.mkv -f mpegts; }
: >out
)sh";

// A folder with clip.mkv: twelve frames of one face.
class DetectVideo : public test::SharedDataTest {
 protected:
  void SetUp() override {
    SharedDataTest::SetUp();
    if (IsSkipped()) return;
    static const std::string clip =
        test::run_command({"ffmpeg", "-v", "error", "-i", test::shared_dir() / "data/video/signer.mkv",
                           "-frames", "12", "-vf", "crop=240:200:180:40", "-tune", "zerolatency", "-f",
                           "matroska", "-"})
            .out;
    folder.write("clip.mkv", clip);
    fs::copy_file(test::shared_dir() / "data/photos/portrait-320x240.jpg", folder / "=1+1.jpg");
  }

  CommandResult shell(const std::string& script) const {
    return test::run_command(
        {"bash", "-c", kShellHelpers + script, HAARRIER_COMMAND, std::to_string(free_port())}, folder.path());
  }

  int frames_in(const char* name) const {
    VideoReader reader(folder / name);
    int count = 0;
    for (Frame frame; reader.read(frame);) ++count;
    return count;
  }

  test::TempDir folder;
};

TEST_F(DetectVideo, MixesImagesAndVideosInEveryFormat) {
  const std::string call = "$H detect face =1+1.jpg clip.mkv --track ";
  const std::vector<json> lines = lines_of(shell(call + "--inside eye --format jsonl --draw marked/").out);
  ASSERT_EQ(lines.size(), 13);
  EXPECT_FALSE(lines[0].contains("frame"));
  EXPECT_EQ(lines[12]["frame"], 11);
  EXPECT_NEAR(lines[12]["time"], 11 / 30.0, 0.002);
  EXPECT_EQ(lines[12]["detections"][0]["id"], 1);
  EXPECT_EQ(lines[12]["detections"][0]["children"][0]["model"], "eye");
  EXPECT_EQ(frames_in("marked/clip.mkv"), 12);
  EXPECT_TRUE(is_file(folder / "marked/=1+1.jpg"));

  EXPECT_THAT(shell(call + "--inside eye --format csv").out,
              AllOf(HasSubstr("neighbors,frame,time,id,object,part\n./=1+1.jpg,"), HasSubstr(",,,,1,\n"),
                    HasSubstr(",3,0.100000,1,1,eye\n")));
  EXPECT_THAT(shell(call + "--inside eye").out,
              ContainsRegex("clip.mkv, frame 3 at 0.100 s: 1 found\n  id 1  x [^\n]*\n    eye  x "));
  EXPECT_THAT(shell(call + "--format info").out, HasSubstr("\nclip.mkv#11 1 "));
}

TEST_F(DetectVideo, FindsTheSameInRawFramesAndNoticesAWrongSize) {
  const std::vector<json> expected =
      lines_of(shell("$H detect face clip.mkv --format jsonl --threads 1").out);
  const std::string call =
      "ffmpeg -v error -i clip.mkv -f rawvideo -pix_fmt gray - | $H detect face - --format jsonl --threads 3";
  const std::vector<json> lines = lines_of(shell(call + " --frame-size 240x200").out);
  ASSERT_EQ(lines.size(), 12);
  for (size_t i = 0; i < lines.size(); ++i) EXPECT_EQ(lines[i]["detections"], expected.at(i)["detections"]);
  const CommandResult wrong = shell(call + " --frame-size 250x200");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.err, HasSubstr("11 whole frames of 250x200 and 26000 more bytes"));
  EXPECT_EQ(shell("$H detect face -").status, 2);
}

TEST_F(DetectVideo, KeepsItsInputAndCarriesOnWithoutFfmpeg) {
  EXPECT_THAT(shell("$H detect face clip.mkv --draw .").err, HasSubstr("one of the inputs"));
  const CommandResult result = shell("PATH=/nowhere $H detect face clip.mkv =1+1.jpg");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("clip.mkv: video needs the program ffmpeg"));
  EXPECT_THAT(result.out, HasSubstr("=1+1.jpg: 1 found"));
}

TEST_F(DetectVideo, EndsQuietlyOnAClosedPipeAndLeavesNothingBehind) {
  const CommandResult result = shell(R"(
    ffmpeg -v error -stream_loop 300 -i clip.mkv -c copy long.mkv
    $H detect face long.mkv --draw marked.mp4 | head -n 1
    echo "${PIPESTATUS[0]}"; LC_ALL=C ls -A)");
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, testing::EndsWith("found\n141\n=1+1.jpg\nclip.mkv\nlong.mkv\nout\n"));
}

TEST_F(DetectVideo, KeepsResultsAndTheDrawingOfAStreamAfterCtrlC) {
  const CommandResult result = shell(R"(
    serve_live
    $H detect face http://me:hunter2@127.0.0.1:$PORT/live --format jsonl --draw marked.mp4 >out &
    await has_lines 8 out
    kill -INT -$!; wait $!)");
  EXPECT_EQ(result.status, 0) << result.err;
  const std::string out = read_file(folder / "out");
  EXPECT_THAT(out, AllOf(HasSubstr("me:***@"), Not(HasSubstr("hunter2"))));
  EXPECT_EQ(frames_in("marked.mp4"), lines_of(out).size());
}

TEST_F(DetectVideo, ReportsAStreamThatDiesOrStalls) {
  const std::string detect =
      "$H detect face http://me:hunter2@127.0.0.1:$PORT/live --format jsonl --timeout 3 >out 2>err &\n";
  const auto expect = [&](const std::string& script, int status, const char* message) {
    EXPECT_EQ(shell(script + "wait $!").status, status) << message;
    EXPECT_THAT(read_file(folder / "err"), AllOf(HasSubstr(message), Not(HasSubstr("hunter2"))));
    EXPECT_THAT(lines_of(read_file(folder / "out")), Not(testing::IsEmpty()));
  };
  expect("serve_live\n" + detect + "await has_lines 3 out; kill -KILL $SERVER\n", 0, "finished or died");
  expect("serve_live\n" + detect + "await has_lines 3 out; kill -STOP $SERVER\n", 1, "stalled after");
  expect("head -c -300 clip.mkv >cut; serve -f data -i cut -map 0 -f data\n" + detect, 1, "broke off after");
}

TEST_F(DetectVideo, ShowsAWindowUntilItIsClosed) {
  const CommandResult shown = shell("xvfb-run -a $H detect face clip.mkv --show --format jsonl");
  EXPECT_EQ(shown.status, 0) << shown.err;
  EXPECT_EQ(lines_of(shown.out).size(), 12);
  EXPECT_THAT(shell("env -i PATH=$PATH $H detect face clip.mkv --show").err, HasSubstr("no screen"));

  // This player's user closes it after the first frame.
  fs::permissions(folder.write("bin/ffplay", "#!/bin/sh\nhead -c 144000 >/dev/null\n"), fs::perms::owner_all);
  const CommandResult closed =
      shell("DISPLAY=none PATH=bin:$PATH $H detect face clip.mkv clip.mkv --show --format jsonl");
  EXPECT_EQ(closed.status, 0);
  EXPECT_EQ(closed.err, "");
  EXPECT_LT(lines_of(closed.out).size(), 12);
}

}  // namespace
}  // namespace haarrier
